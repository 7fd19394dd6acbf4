-- A database that the sample bot wrote, with what Discord held. Never change this file.
-- id Blue 1589690370264924168
-- id Green 1589690370264924166
-- id Red 1589690370264924164
-- id application 1589690370256535552
-- id general 1589690370264924160
-- id guild 671088640000000000
-- id log 1589690370264924162
-- message spoiler 1589690388258488320 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2e1a6-a139-7d06-b4f9-6bae3c21b3b9","style":1,"label":"Reveal"}]}],"content":"spoiler"}
-- message buttons 1589690388455620608 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2e1a6-a168-739c-a6a1-1c67e2c0a602","style":2,"label":"Red"}]}],"content":"buttons"}
-- message menu 1589690388518535168 {"components":[{"type":1,"id":1,"components":[{"type":3,"id":2,"custom_id":"01a2e1a6-a177-7ad3-aad2-a0eecdd758a5","placeholder":"Choose roles","options":[{"label":"Green","value":"1589690370264924166"}],"min_values":0,"max_values":1,"required":false}]},{"type":1,"id":3,"components":[{"type":2,"id":4,"custom_id":"01a2e1a6-a177-7b95-8630-c438b13d226d","style":2,"label":"Remove roles…"}]}],"content":"menu"}
-- message reactions 1589690388547895296 {"components":[],"content":"reactions"}
CREATE TABLE buttonwood_migrations (
	set_name   TEXT      NOT NULL,
	version    BIGINT    NOT NULL,
	file       TEXT      NOT NULL,
	applied_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, checksum TEXT,
	PRIMARY KEY (set_name, version)
);
INSERT INTO buttonwood_migrations VALUES('core',1,'0001_component_ids.sql','2027-01-04 17:02:03','36fe6ef70197c99e');
INSERT INTO buttonwood_migrations VALUES('core',2,'0002_cluster.sql','2027-01-04 17:02:03','68966806d35efa6a');
INSERT INTO buttonwood_migrations VALUES('core',3,'0003_command_scopes.sql','2027-01-04 17:02:03','ac9e994a0848751a');
INSERT INTO buttonwood_migrations VALUES('core',4,'0004_command_system.sql','2027-01-04 17:02:03','6fd7269b908e33e4');
INSERT INTO buttonwood_migrations VALUES('core',5,'0005_gateway.sql','2027-01-04 17:02:03','7640af27031a4bc5');
INSERT INTO buttonwood_migrations VALUES('core',6,'0006_component_lives.sql','2027-01-04 17:02:03','c305d58345f35014');
INSERT INTO buttonwood_migrations VALUES('core',7,'0007_owner.sql','2027-01-04 17:02:03','3fee7a58bb057834');
INSERT INTO buttonwood_migrations VALUES('core',8,'0008_server_settings.sql','2027-01-04 17:02:03','30738aecd33b8ecc');
INSERT INTO buttonwood_migrations VALUES('core',9,'0009_chat_questions.sql','2027-01-04 17:02:03','4e5d4821eb362b6d');
INSERT INTO buttonwood_migrations VALUES('publisher',1,'0001_outbox.sql','2027-01-04 17:02:03','9a2c991f90557931');
INSERT INTO buttonwood_migrations VALUES('roles',1,'0001_role_panels.sql','2027-01-04 17:02:03','7fbdef45cb016369');
INSERT INTO buttonwood_migrations VALUES('roles',2,'0002_latest_clicks.sql','2027-01-04 17:02:03','fb8eec9626e5fce7');
INSERT INTO buttonwood_migrations VALUES('roles',3,'0003_notices.sql','2027-01-04 17:02:03','e0513298ce37c560');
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
, unshown BOOLEAN);
INSERT INTO component_ids VALUES('01a2e1a6-a139-7d06-b4f9-6bae3c21b3b9','spoiler.reveal:{"text":"It''s the \"butler\": 執事 👀"}','2027-01-04 17:02:03.577+00:00','REGULAR',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO component_ids VALUES('01a2e1a6-a168-739c-a6a1-1c67e2c0a602','roles.button:{"panel":"1589690388413677568","role":"1589690370264924164"}','2027-01-04 17:02:03.624+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589690388413677568',NULL,NULL);
INSERT INTO component_ids VALUES('01a2e1a6-a177-7ad3-aad2-a0eecdd758a5','roles.menu:{"panel":"1589690388493369345"}','2027-01-04 17:02:03.639+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589690388493369345',NULL,NULL);
INSERT INTO component_ids VALUES('01a2e1a6-a177-7b95-8630-c438b13d226d','roles.drop:{"panel":"1589690388493369345"}','2027-01-04 17:02:03.639+00:00','PERMANENT',NULL,NULL,NULL,NULL,'roles:1589690388493369345',NULL,NULL);
CREATE TABLE component_messages (
    uuid       TEXT   NOT NULL,
    message_id BIGINT NOT NULL,
    channel_id BIGINT,
    guild_id   BIGINT,
    token      TEXT, shown_at BIGINT, token_expires BIGINT, private BOOLEAN, parent_id BIGINT, application_id BIGINT, checked_at BIGINT,
    PRIMARY KEY (uuid, message_id)
) WITHOUT ROWID;
INSERT INTO component_messages VALUES('01a2e1a6-a139-7d06-b4f9-6bae3c21b3b9',1589690388258488320,1589690370264924160,671088640000000000,NULL,1799082123617643076,NULL,NULL,NULL,NULL,NULL);
INSERT INTO component_messages VALUES('01a2e1a6-a168-739c-a6a1-1c67e2c0a602',1589690388455620608,1589690370264924160,NULL,NULL,1799082123630835900,NULL,NULL,NULL,1589690370256535552,1799082123666);
INSERT INTO component_messages VALUES('01a2e1a6-a177-7ad3-aad2-a0eecdd758a5',1589690388518535168,1589690370264924160,NULL,NULL,1799082123643181047,NULL,NULL,NULL,1589690370256535552,1799082123666);
INSERT INTO component_messages VALUES('01a2e1a6-a177-7b95-8630-c438b13d226d',1589690388518535168,1589690370264924160,NULL,NULL,1799082123643181047,NULL,NULL,NULL,1589690370256535552,1799082123666);
CREATE TABLE component_removals (
    seq          INTEGER   NOT NULL PRIMARY KEY,
    uuid         TEXT      NOT NULL,
    component_id TEXT      NOT NULL,
    reason       TEXT      NOT NULL,
    removed_at   TIMESTAMP NOT NULL
);
CREATE TABLE cluster_signals (
    topic   TEXT    NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL
);
INSERT INTO cluster_signals VALUES('plugin-switches',1);
CREATE TABLE command_scopes (
    application_id BIGINT NOT NULL,
    guild_id       BIGINT NOT NULL,
    PRIMARY KEY (application_id, guild_id)
);
CREATE TABLE command_cooldowns (
    name      TEXT    NOT NULL PRIMARY KEY,
    uses      INTEGER NOT NULL,
    resets_at BIGINT  NOT NULL
);
CREATE TABLE disabled_plugins (
    guild_id BIGINT NOT NULL,
    plugin   TEXT   NOT NULL,
    PRIMARY KEY (guild_id, plugin)
);
INSERT INTO disabled_plugins VALUES(671088640000000000,'ping');
CREATE TABLE gateway_presences (
    application_id INTEGER NOT NULL PRIMARY KEY,
    presence       TEXT NOT NULL
);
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
CREATE TABLE component_uptime (
    began BIGINT NOT NULL PRIMARY KEY,
    ended BIGINT NOT NULL
);
CREATE TABLE component_sends (
    uuid TEXT NOT NULL,
    send TEXT NOT NULL,
    PRIMARY KEY (uuid, send)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "component_listeners" (
    name     TEXT    NOT NULL PRIMARY KEY,
    ordinal  INTEGER NOT NULL,
    seq      BIGINT  NOT NULL,
    claim    TEXT
);
CREATE TABLE buttonwood_owner (
    one            INTEGER NOT NULL PRIMARY KEY CHECK (one = 1),
    application_id BIGINT  NOT NULL
);
INSERT INTO buttonwood_owner VALUES(1,1589690370256535552);
CREATE TABLE server_settings (
    guild_id INTEGER NOT NULL,
    plugin   TEXT NOT NULL,
    chosen   TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (guild_id, plugin)
);
CREATE TABLE server_settings_revision (
    id       INTEGER NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL
);
CREATE TABLE chat_questions (
    channel_id INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    id         TEXT    NOT NULL,
    guild_id   INTEGER NOT NULL,
    follows    INTEGER NOT NULL,
    kind       TEXT    NOT NULL,
    payload    TEXT    NOT NULL,
    locale     TEXT    NOT NULL,
    token      TEXT    NOT NULL,
    asked_at   INTEGER NOT NULL,
    deadline   INTEGER NOT NULL,
    PRIMARY KEY (channel_id, user_id)
);
CREATE TABLE publisher_logs (
    name     TEXT NOT NULL PRIMARY KEY,
    channels TEXT NOT NULL
);
INSERT INTO publisher_logs VALUES('auditlog/671088640000000000','["1589690370264924162"]');
CREATE TABLE publisher_entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    published_at BIGINT NOT NULL,
    body         TEXT   NOT NULL
);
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
CREATE TABLE publisher_set_aside (
    id           BIGINT NOT NULL PRIMARY KEY,
    log          TEXT   NOT NULL,
    stream       TEXT   NOT NULL,
    channel_id   BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    reason       TEXT   NOT NULL,
    body         TEXT   NOT NULL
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
, author_id BIGINT NOT NULL DEFAULT 0, notice TEXT NOT NULL DEFAULT '');
INSERT INTO role_panels VALUES(1589690388413677568,671088640000000000,1589690370264924160,0,1589690388455620608,'Buttons','','buttons','any','en-US','[{"role":"1589690370264924164","name":"Red"}]','{"1589690370264924164":"01a2e1a6-a168-739c-a6a1-1c67e2c0a602"}',0,0,0,1799168523619129378,1589690370256535552,'');
INSERT INTO role_panels VALUES(1589690388493369345,671088640000000000,1589690370264924160,0,1589690388518535168,'Menu','','menu','any','en-US','[{"role":"1589690370264924166","name":"Green"}]','{"drop":"01a2e1a6-a177-7b95-8630-c438b13d226d","menu":"01a2e1a6-a177-7ad3-aad2-a0eecdd758a5"}',0,0,0,1799168523637281014,1589690370256535552,'');
INSERT INTO role_panels VALUES(1589690388543700992,671088640000000000,1589690370264924160,0,1589690388547895296,'Reactions','','reactions','any','en-US','[{"role":"1589690370264924168","name":"Blue","emoji":{"name":"🔵"}}]','{}',0,1799082123648767203,0,1799168523648767264,1589690370256535552,'');
CREATE TABLE role_reactions (
    panel_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    emoji    TEXT   NOT NULL,
    type     BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    state    TEXT   NOT NULL,
    stamp    BIGINT NOT NULL,
    held     TEXT, seen BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (panel_id, user_id, emoji, type)
);
CREATE TABLE role_members (
    guild_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    stamp    BIGINT NOT NULL,
    clicks   TEXT,
    changed  TEXT,
    attempt  BIGINT NOT NULL, latest TEXT NOT NULL DEFAULT '{}', changed_at TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (guild_id, user_id)
);
DELETE FROM sqlite_sequence;
CREATE INDEX component_ids_idle ON component_ids (
    lifespan,
    substr(component_id, 1, instr(component_id, ':') - 1),
    max(coalesce(julianday(last_used), julianday(substr(last_used, 1, 19))), coalesce(julianday(deadline), 0))
);
CREATE INDEX component_ids_deadline ON component_ids (julianday(deadline)) WHERE deadline IS NOT NULL;
CREATE INDEX component_ids_group ON component_ids (group_name) WHERE group_name IS NOT NULL;
CREATE INDEX component_messages_message ON component_messages (message_id);
CREATE INDEX component_messages_place ON component_messages (coalesce(guild_id, 0), channel_id);
CREATE INDEX component_ids_unshown ON component_ids (
    max(coalesce(julianday(last_used), julianday(substr(last_used, 1, 19))), coalesce(julianday(deadline), 0))
) WHERE unshown IS NOT NULL;
CREATE INDEX component_messages_checked ON component_messages (checked_at) WHERE checked_at IS NOT NULL;
CREATE INDEX server_settings_by_revision ON server_settings (revision);
CREATE INDEX chat_questions_by_asked_at ON chat_questions (asked_at);
CREATE INDEX chat_questions_by_deadline ON chat_questions (deadline);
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
CREATE INDEX role_panels_next_look ON role_panels (next_look);
