-- The channels of each open log, as a JSON list. All times below are Unix milliseconds.
CREATE TABLE publisher_logs (
    name     TEXT NOT NULL PRIMARY KEY,
    channels TEXT NOT NULL
);

-- The outbox. The order of a stream is the order of its IDs, whichever channels its entries wait for.
CREATE TABLE publisher_entries (
    id           BIGSERIAL,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    published_at BIGINT NOT NULL,
    body         TEXT   NOT NULL,
    -- Given an index on id alone, the planner would walk it through other channels' backlogs.
    PRIMARY KEY (channel_id, id)
);
CREATE INDEX publisher_entries_by_stream ON publisher_entries (log, stream, id);

-- What a channel's sender must remember through a crash.
CREATE TABLE publisher_channels (
    channel_id    BIGINT NOT NULL PRIMARY KEY,
    last_message  BIGINT NOT NULL DEFAULT 0,
    -- The batch that may have reached Discord, if nonce is not empty. batch is a JSON list of entry IDs.
    nonce         TEXT   NOT NULL DEFAULT '',
    batch         TEXT   NOT NULL DEFAULT '[]',
    fixed_at      BIGINT NOT NULL DEFAULT 0,
    -- Counts the attempts at the batch after the first, so that a deposed leader can tell that it has been taken up.
    retries       BIGINT NOT NULL DEFAULT 0,
    -- Why the last attempt failed, if problem is not empty.
    problem       TEXT   NOT NULL DEFAULT '',
    detail        TEXT   NOT NULL DEFAULT '',
    failing_since BIGINT NOT NULL DEFAULT 0,
    retry_at      BIGINT NOT NULL DEFAULT 0
);

-- Entries that Discord will never accept, under the IDs that they had in the outbox.
CREATE TABLE publisher_set_aside (
    id           BIGINT NOT NULL PRIMARY KEY,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    reason       TEXT   NOT NULL,
    body         TEXT   NOT NULL
);
CREATE INDEX publisher_set_aside_by_log ON publisher_set_aside (log, id);

-- Transactions need not commit in the order of their inserts. So an entry in a caller's transaction has a negative ID
-- until the commit, and only then takes its place in line. No lock is held for it.
CREATE FUNCTION publisher_take_place() RETURNS TRIGGER LANGUAGE plpgsql AS $$
BEGIN
    UPDATE publisher_entries SET id = DEFAULT WHERE channel_id = NEW.channel_id AND id = NEW.id;
    RETURN NULL;
END
$$;
CREATE CONSTRAINT TRIGGER publisher_take_place AFTER INSERT ON publisher_entries
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.id < 0) EXECUTE FUNCTION publisher_take_place();
