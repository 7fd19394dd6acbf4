-- Why the last reaction changed no role, as the panel's message says it.
ALTER TABLE role_panels ADD COLUMN notice TEXT NOT NULL DEFAULT '';
