-- A database that the sample bot wrote, with what Discord held. Never change this file.
-- id guild 671088640000000000
-- id general 1589008757180858368
-- id log 1589008757180858370
-- id Red 1589008757180858372
-- id Green 1589008757180858373
-- id Blue 1589008757180858374
-- message spoiler 1589008761970753536 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2d7f6-e339-7d2b-b8c4-d316bc309dc7","style":1,"label":"Reveal"}]}],"content":"spoiler"}
-- message buttons 1589008762046251008 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2d7f6-e358-7462-8444-4cccb04c39d8","style":2,"label":"Red"}]}],"content":"buttons"}
-- message menu 1589008762146914304 {"components":[{"type":1,"id":1,"components":[{"type":3,"id":2,"custom_id":"01a2d7f6-e36e-7137-b93e-72fb5f8bb422","placeholder":"Choose roles","options":[{"label":"Green","value":"1589008757180858373"}],"min_values":0,"max_values":1,"required":false}]},{"type":1,"id":3,"components":[{"type":2,"id":4,"custom_id":"01a2d7f6-e36e-7189-b027-fbece7508284","style":2,"label":"Remove roles…"}]}],"content":"menu"}
-- message reactions 1589008762268549120 {"components":[],"content":"reactions"}
CREATE TABLE buttonwood_migrations (
	set_name   TEXT      NOT NULL,
	version    BIGINT    NOT NULL,
	file       TEXT      NOT NULL,
	applied_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
	PRIMARY KEY (set_name, version)
);
INSERT INTO "buttonwood_migrations" VALUES('core',1,'0001_component_ids.sql','2027-01-02 19:53:30');
INSERT INTO "buttonwood_migrations" VALUES('core',2,'0002_cluster.sql','2027-01-02 19:53:30');
INSERT INTO "buttonwood_migrations" VALUES('core',3,'0003_command_scopes.sql','2027-01-02 19:53:30');
INSERT INTO "buttonwood_migrations" VALUES('core',4,'0004_command_system.sql','2027-01-02 19:53:30');
INSERT INTO "buttonwood_migrations" VALUES('publisher',1,'0001_outbox.sql','2027-01-02 19:53:30');
INSERT INTO "buttonwood_migrations" VALUES('roles',1,'0001_role_panels.sql','2027-01-02 19:53:30');
CREATE TABLE cluster_signals (
    topic   TEXT    NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL
);
INSERT INTO "cluster_signals" VALUES('plugin-switches',1);
CREATE TABLE command_cooldowns (
    name      TEXT    NOT NULL PRIMARY KEY,
    uses      INTEGER NOT NULL,
    resets_at BIGINT  NOT NULL
);
CREATE TABLE command_scopes (
    application_id BIGINT NOT NULL,
    guild_id       BIGINT NOT NULL,
    PRIMARY KEY (application_id, guild_id)
);
CREATE TABLE component_ids (
    uuid         TEXT      NOT NULL PRIMARY KEY,
    component_id TEXT      NOT NULL,
    last_used    TIMESTAMP NOT NULL,
    lifespan     TEXT      NOT NULL,
    deadline     TIMESTAMP,
    user_ids     TEXT,
    role_ids     TEXT,
    single_use   BOOLEAN,
    group_name   TEXT,
    claim        TEXT
);
INSERT INTO "component_ids" VALUES('01a2d7f6-e339-7d2b-b8c4-d316bc309dc7','spoiler.reveal:{"text":"It''s the \"butler\": 執事 👀"}','2027-01-02 19:53:31.193+00:00','REGULAR',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "component_ids" VALUES('01a2d7f6-e358-7462-8444-4cccb04c39d8','roles.button:{"panel":"1589008762016890881","role":"1589008757180858372"}','2027-01-02 19:53:31.224+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589008762016890881',NULL);
INSERT INTO "component_ids" VALUES('01a2d7f6-e36e-7137-b93e-72fb5f8bb422','roles.menu:{"panel":"1589008762117554176"}','2027-01-02 19:53:31.246+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589008762117554176',NULL);
INSERT INTO "component_ids" VALUES('01a2d7f6-e36e-7189-b027-fbece7508284','roles.drop:{"panel":"1589008762117554176"}','2027-01-02 19:53:31.246+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589008762117554176',NULL);
CREATE TABLE component_listeners (
    listener INTEGER NOT NULL PRIMARY KEY,
    seq      BIGINT  NOT NULL,
    claim    TEXT
);
CREATE TABLE component_messages (
    uuid       TEXT   NOT NULL,
    message_id BIGINT NOT NULL,
    channel_id BIGINT,
    guild_id   BIGINT,
    token      TEXT,
    PRIMARY KEY (uuid, message_id)
) WITHOUT ROWID;
INSERT INTO "component_messages" VALUES('01a2d7f6-e339-7d2b-b8c4-d316bc309dc7',1589008761970753536,1589008757180858368,671088640000000000,NULL);
INSERT INTO "component_messages" VALUES('01a2d7f6-e358-7462-8444-4cccb04c39d8',1589008762046251008,1589008757180858368,NULL,NULL);
INSERT INTO "component_messages" VALUES('01a2d7f6-e36e-7137-b93e-72fb5f8bb422',1589008762146914304,1589008757180858368,NULL,NULL);
INSERT INTO "component_messages" VALUES('01a2d7f6-e36e-7189-b027-fbece7508284',1589008762146914304,1589008757180858368,NULL,NULL);
CREATE TABLE component_removals (
    seq          INTEGER   NOT NULL PRIMARY KEY,
    uuid         TEXT      NOT NULL,
    component_id TEXT      NOT NULL,
    reason       TEXT      NOT NULL,
    removed_at   TIMESTAMP NOT NULL
);
CREATE TABLE disabled_plugins (
    guild_id BIGINT NOT NULL,
    plugin   TEXT   NOT NULL,
    PRIMARY KEY (guild_id, plugin)
);
INSERT INTO "disabled_plugins" VALUES(671088640000000000,'ping');
CREATE TABLE publisher_channels (
    channel_id    BIGINT NOT NULL PRIMARY KEY,
    last_message  BIGINT NOT NULL DEFAULT 0,
    nonce         TEXT   NOT NULL DEFAULT '',
    batch         TEXT   NOT NULL DEFAULT '[]',
    fixed_at      BIGINT NOT NULL DEFAULT 0,
    retries       BIGINT NOT NULL DEFAULT 0,
    problem       TEXT   NOT NULL DEFAULT '',
    detail        TEXT   NOT NULL DEFAULT '',
    failing_since BIGINT NOT NULL DEFAULT 0,
    retry_at      BIGINT NOT NULL DEFAULT 0
);
CREATE TABLE publisher_entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    published_at BIGINT NOT NULL,
    body         TEXT   NOT NULL
);
CREATE TABLE publisher_logs (
    name     TEXT NOT NULL PRIMARY KEY,
    channels TEXT NOT NULL
);
INSERT INTO "publisher_logs" VALUES('auditlog/671088640000000000','["1589008757180858370"]');
CREATE TABLE publisher_set_aside (
    id           BIGINT NOT NULL PRIMARY KEY,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    reason       TEXT   NOT NULL,
    body         TEXT   NOT NULL
);
CREATE TABLE role_members (
    guild_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    stamp    BIGINT NOT NULL,
    clicks   TEXT,
    changed  TEXT,
    attempt  BIGINT NOT NULL,
    PRIMARY KEY (guild_id, user_id)
);
CREATE TABLE role_panels (
    id          BIGINT NOT NULL PRIMARY KEY,
    guild_id    BIGINT NOT NULL,
    channel_id  BIGINT NOT NULL,
    parent_id   BIGINT NOT NULL,
    message_id  BIGINT NOT NULL,
    title       TEXT   NOT NULL,
    description TEXT   NOT NULL,
    style       TEXT   NOT NULL,
    mode        TEXT   NOT NULL,
    locale      TEXT   NOT NULL,
    entries     TEXT,
    custom_ids  TEXT,
    redraw      BIGINT NOT NULL,
    behind      BIGINT NOT NULL,
    doubted     BIGINT NOT NULL,
    next_look   BIGINT NOT NULL
);
INSERT INTO "role_panels" VALUES(1589008762016890881,671088640000000000,1589008757180858368,0,1589008762046251008,'Colours','','buttons','any','en-US','[{"role":"1589008757180858372","name":"Red"}]','{"1589008757180858372":"01a2d7f6-e358-7462-8444-4cccb04c39d8"}',0,0,0,0);
INSERT INTO "role_panels" VALUES(1589008762117554176,671088640000000000,1589008757180858368,0,1589008762146914304,'Colours','','menu','any','en-US','[{"role":"1589008757180858373","name":"Green"}]','{"drop":"01a2d7f6-e36e-7189-b027-fbece7508284","menu":"01a2d7f6-e36e-7137-b93e-72fb5f8bb422"}',0,0,0,0);
INSERT INTO "role_panels" VALUES(1589008762251771905,671088640000000000,1589008757180858368,0,1589008762268549120,'Colours','','reactions','any','en-US','[{"role":"1589008757180858374","name":"Blue","emoji":{"name":"🔵"}}]','{}',0,0,0,0);
CREATE TABLE role_reactions (
    panel_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    emoji    TEXT   NOT NULL,
    type     BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    state    TEXT   NOT NULL,
    stamp    BIGINT NOT NULL,
    held     TEXT,
    PRIMARY KEY (panel_id, user_id, emoji, type)
);
CREATE INDEX component_ids_idle ON component_ids (
    lifespan,
    substr(component_id, 1, instr(component_id, ':') - 1),
    max(coalesce(julianday(last_used), julianday(substr(last_used, 1, 19))), coalesce(julianday(deadline), 0))
);
CREATE INDEX component_ids_deadline ON component_ids (julianday(deadline)) WHERE deadline IS NOT NULL;
CREATE INDEX component_ids_group ON component_ids (group_name) WHERE group_name IS NOT NULL;
CREATE INDEX component_messages_message ON component_messages (message_id);
CREATE INDEX component_messages_place ON component_messages (coalesce(guild_id, 0), channel_id);
CREATE INDEX publisher_entries_by_channel ON publisher_entries (channel_id, id);
CREATE INDEX publisher_entries_by_stream ON publisher_entries (log, stream, id);
CREATE INDEX publisher_set_aside_by_log ON publisher_set_aside (log, id);
CREATE INDEX role_panels_guild ON role_panels (guild_id);
CREATE INDEX role_panels_channel ON role_panels (channel_id);
CREATE INDEX role_panels_parent ON role_panels (parent_id);
CREATE INDEX role_panels_message ON role_panels (message_id);
CREATE INDEX role_panels_undrawn ON role_panels (guild_id) WHERE redraw <> 0;
CREATE INDEX role_panels_behind ON role_panels (guild_id) WHERE behind <> 0;
CREATE INDEX role_reactions_pending ON role_reactions (guild_id, stamp) WHERE state IN ('added', 'removed');
CREATE INDEX role_members_unsettled ON role_members (guild_id) WHERE attempt <> 0;
DELETE FROM "sqlite_sequence";
