-- One row for each cooldown window that has been started. resets_at is in Unix milliseconds.
CREATE TABLE command_cooldowns (
    name      TEXT    NOT NULL PRIMARY KEY,
    uses      INTEGER NOT NULL,
    resets_at BIGINT  NOT NULL
);

-- A plugin is on in every guild that has no row for it.
CREATE TABLE disabled_plugins (
    guild_id BIGINT NOT NULL,
    plugin   TEXT   NOT NULL,
    PRIMARY KEY (guild_id, plugin)
);
