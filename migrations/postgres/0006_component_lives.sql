-- When some process was serving, in Unix milliseconds. Only this time counts towards the idle limit.
CREATE TABLE component_uptime (
    began BIGINT NOT NULL PRIMARY KEY,
    ended BIGINT NOT NULL
);

-- Set on a permanent ID that no message shows any more, which is then swept as a regular one is.
ALTER TABLE component_ids ADD unshown BOOLEAN;
CREATE INDEX component_ids_unshown ON component_ids (
    greatest(last_used, deadline)
) WHERE unshown IS NOT NULL;

-- Sends that are under way, or whose outcome is unknown. Each counts as a message that shows the ID.
CREATE TABLE component_sends (
    uuid TEXT COLLATE "C" NOT NULL,
    send TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (uuid, send)
);

-- When Discord confirmed the binding, in Unix nanoseconds. Only an edit that began later undoes it.
ALTER TABLE component_messages ADD shown_at BIGINT;
-- In Unix milliseconds.
ALTER TABLE component_messages ADD token_expires BIGINT;
ALTER TABLE component_messages ADD private BOOLEAN;
-- The channel that channel_id is a thread of, 0 if it is no thread, and NULL until that has been asked.
ALTER TABLE component_messages ADD parent_id BIGINT;
-- For a public message that shows a permanent ID: the application that is known to have sent it,
-- and when Discord was last asked whether it still exists, in Unix milliseconds.
ALTER TABLE component_messages ADD application_id BIGINT;
ALTER TABLE component_messages ADD checked_at BIGINT;
UPDATE component_messages SET checked_at = 0 WHERE uuid IN (SELECT uuid FROM component_ids WHERE lifespan = 'PERMANENT');
CREATE INDEX component_messages_checked ON component_messages (checked_at) WHERE checked_at IS NOT NULL;

-- Listeners are known by name. The first to register in a position takes over the place that was kept for it.
CREATE TABLE component_places (
    name     TEXT    NOT NULL PRIMARY KEY,
    ordinal  INTEGER NOT NULL,
    seq      BIGINT  NOT NULL,
    claim    TEXT
);
INSERT INTO component_places (name, ordinal, seq) SELECT '#' || CAST(listener AS TEXT), listener, seq FROM component_listeners;
DROP TABLE component_listeners;
ALTER TABLE component_places RENAME TO component_listeners;
