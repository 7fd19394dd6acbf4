-- One row per topic. A process that finds a version changed runs its watchers of that topic.
CREATE TABLE cluster_signals (
    topic   TEXT    NOT NULL PRIMARY KEY,
    version BIGINT  NOT NULL
);

-- A row outlives a leader that did not resign, and tells the next to wait until that one has surely stopped.
CREATE TABLE cluster_leaders (
    name      TEXT    NOT NULL PRIMARY KEY,
    term      TEXT    NOT NULL,
    inherited BOOLEAN NOT NULL DEFAULT false
);

-- One step in taking or leaving the advisory lock `key`; true if the session then holds it. No step waits for
-- a holder, so one connection serves any number of locks. Waiters share the lock `key + 1`, which shows a
-- newcomer that it must queue, and a leaver that it must notify.
CREATE FUNCTION cluster_lock_step(step TEXT, key BIGINT, channel TEXT, sender TEXT) RETURNS BOOLEAN
LANGUAGE plpgsql AS $$
DECLARE
    line    CONSTANT BIGINT := key + 1;
    awaited BOOLEAN;
    done    BOOLEAN;
BEGIN
    CASE step
        WHEN 'check' THEN RETURN true;
        WHEN 'try' THEN RETURN pg_try_advisory_lock(key);
        WHEN 'retry' THEN RETURN CASE WHEN pg_try_advisory_lock(key) THEN pg_advisory_unlock_shared(line) ELSE false END;
        WHEN 'release' THEN done := pg_advisory_unlock(key);
        WHEN 'withdraw' THEN done := pg_advisory_unlock_shared(line);
        WHEN 'ask', 'rivals' THEN NULL;
    END CASE;

    awaited := CASE WHEN pg_try_advisory_lock(line) THEN NOT pg_advisory_unlock(line) ELSE true END;
    IF step = 'rivals' THEN
        RETURN awaited; -- the one step that reports on others
    END IF;
    IF step <> 'ask' THEN
        IF awaited THEN
            PERFORM pg_notify(channel, sender || ' ' || key);
        END IF;
        RETURN false;
    END IF;

    IF awaited THEN
        PERFORM pg_advisory_lock_shared(line);
        RETURN false;
    END IF;
    IF pg_try_advisory_lock(key) THEN
        RETURN true;
    END IF;
    PERFORM pg_advisory_lock_shared(line);
    -- The holder may have left before it could see us.
    RETURN cluster_lock_step('retry', key, channel, sender);
END
$$;
