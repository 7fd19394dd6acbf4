-- The status and activity that were last set, as the JSON that the gateway takes.
CREATE TABLE gateway_presences (
    application_id BIGINT NOT NULL PRIMARY KEY,
    presence       TEXT NOT NULL
);

-- What a process that stopped in good order left for the next to hold the shard, which deletes the row as it reads it.
-- stored_at is in Unix milliseconds by the database's clock. guilds and notes are compressed with S2.
CREATE TABLE gateway_sessions (
    shard          INTEGER NOT NULL,
    shard_count    INTEGER NOT NULL,
    application_id BIGINT  NOT NULL,
    intents        BIGINT  NOT NULL,
    session_id     TEXT    NOT NULL,
    resume_url     TEXT    NOT NULL,
    sequence       BIGINT  NOT NULL,
    stored_at      BIGINT  NOT NULL,
    notes          BYTEA   NOT NULL,
    guilds         BYTEA   NOT NULL,
    PRIMARY KEY (shard, shard_count)
);
ALTER TABLE gateway_sessions ALTER COLUMN guilds SET STORAGE EXTERNAL;

-- When the replicas last sent requests that count towards Discord's global limit, the latest first.
CREATE UNLOGGED TABLE recent_requests (
    application_id BIGINT        NOT NULL PRIMARY KEY,
    sent           TIMESTAMPTZ[] NOT NULL
);
