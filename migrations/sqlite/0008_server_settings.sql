-- What a server has chosen for a plugin, as JSON by the settings' names. A reset empties the row, so that replicas read of it.
CREATE TABLE server_settings (
    guild_id INTEGER NOT NULL,
    plugin   TEXT NOT NULL,
    chosen   TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (guild_id, plugin)
);
CREATE INDEX server_settings_by_revision ON server_settings (revision);

-- One row: the revision of the latest change.
CREATE TABLE server_settings_revision (
    id       INTEGER NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL
);
