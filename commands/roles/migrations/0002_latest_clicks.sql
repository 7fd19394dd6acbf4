-- role_panels.doubted and role_members.clicks are unused. They stay for the replicas that a rolling restart has yet to replace.
ALTER TABLE role_members ADD COLUMN latest TEXT NOT NULL DEFAULT '{}';
ALTER TABLE role_members ADD COLUMN changed_at TEXT NOT NULL DEFAULT '{}';
-- The stamp of the last catch-up that saw the reaction.
ALTER TABLE role_reactions ADD COLUMN seen BIGINT NOT NULL DEFAULT 0;
-- The user that posted the panel, or 0 until its message has been seen.
ALTER TABLE role_panels ADD COLUMN author_id BIGINT NOT NULL DEFAULT 0;
CREATE INDEX role_panels_next_look ON role_panels (next_look);
