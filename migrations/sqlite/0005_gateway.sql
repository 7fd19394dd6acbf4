-- The status and activity that were last set, as the JSON that the gateway takes.
CREATE TABLE gateway_presences (
    application_id INTEGER NOT NULL PRIMARY KEY,
    presence       TEXT NOT NULL
);

-- What a process that stopped in good order left for the next to hold the shard, which deletes the row as it reads it.
-- stored_at is in Unix milliseconds by the database's clock. guilds and notes are compressed with S2.
CREATE TABLE gateway_sessions (
    shard          INTEGER NOT NULL,
    shard_count    INTEGER NOT NULL,
    application_id INTEGER NOT NULL,
    intents        INTEGER NOT NULL,
    session_id     TEXT    NOT NULL,
    resume_url     TEXT    NOT NULL,
    sequence       INTEGER NOT NULL,
    stored_at      INTEGER NOT NULL,
    notes          BLOB    NOT NULL,
    guilds         BLOB    NOT NULL,
    PRIMARY KEY (shard, shard_count)
);
