CREATE TABLE component_ids (
    uuid         TEXT      COLLATE "C" NOT NULL PRIMARY KEY,
    component_id TEXT      COLLATE "C" NOT NULL,
    last_used    TIMESTAMP NOT NULL,
    lifespan     TEXT      COLLATE "C" NOT NULL,
    deadline     TIMESTAMP,
    user_ids     TEXT,
    role_ids     TEXT,
    single_use   BOOLEAN,
    group_name   TEXT      COLLATE "C",
    claim        TEXT
);

-- Lifespan, kind, idle since: one index serves the sweep and the list of kinds.
-- Queries must repeat these expressions exactly (componentstore/dialect.go).
CREATE INDEX component_ids_idle ON component_ids (
    lifespan,
    left(component_id, greatest(strpos(component_id, ':') - 1, 0)),
    greatest(last_used, deadline)
);
CREATE INDEX component_ids_deadline ON component_ids (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX component_ids_group ON component_ids (group_name) WHERE group_name IS NOT NULL;

-- The messages that show each ID.
CREATE TABLE component_messages (
    uuid       TEXT   COLLATE "C" NOT NULL,
    message_id BIGINT NOT NULL,
    channel_id BIGINT,
    guild_id   BIGINT,
    token      TEXT,
    PRIMARY KEY (uuid, message_id)
);
CREATE INDEX component_messages_message ON component_messages (message_id);
-- One index serves guilds and channels, since each would cost a scattered page per binding.
CREATE INDEX component_messages_place ON component_messages (coalesce(guild_id, 0), channel_id);

-- Recent removals, numbered without gaps. Caches and removal listeners follow this log.
CREATE TABLE component_removals (
    seq          BIGINT    NOT NULL PRIMARY KEY,
    uuid         TEXT      NOT NULL,
    component_id TEXT      NOT NULL,
    reason       TEXT      NOT NULL,
    removed_at   TIMESTAMP NOT NULL
);

-- How far each removal listener has come in the log.
CREATE TABLE component_listeners (
    listener INTEGER NOT NULL PRIMARY KEY,
    seq      BIGINT  NOT NULL,
    claim    TEXT
);
