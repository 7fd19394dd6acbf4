-- A database that the sample bot wrote, with what Discord held. Never change this file.
-- id Blue 1589690389206401034
-- id Green 1589690389206401032
-- id Red 1589690389206401030
-- id application 1589690389206401024
-- id general 1589690389206401026
-- id guild 671088640000000000
-- id log 1589690389206401028
-- message spoiler 1589690390422749184 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2e1a6-a33d-75bd-b709-2428541a530d","style":1,"label":"Reveal"}]}],"content":"spoiler"}
-- message buttons 1589690390439526400 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2e1a6-a343-7904-9c87-2d49a16413c8","style":2,"label":"Red"}]}],"content":"buttons"}
-- message menu 1589690390477275136 {"components":[{"type":1,"id":1,"components":[{"type":3,"id":2,"custom_id":"01a2e1a6-a34c-7574-9257-d41ea61d2389","placeholder":"Choose roles","options":[{"label":"Green","value":"1589690389206401032"}],"min_values":0,"max_values":1,"required":false}]},{"type":1,"id":3,"components":[{"type":2,"id":4,"custom_id":"01a2e1a6-a34c-75ce-b80d-40a38659a29e","style":2,"label":"Remove roles…"}]}],"content":"menu"}
-- message reactions 1589690390506635264 {"components":[],"content":"reactions"}
CREATE FUNCTION cluster_lock_step(step text, key bigint, channel text, sender text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION publisher_take_place() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE publisher_entries SET id = DEFAULT WHERE channel_id = NEW.channel_id AND id = NEW.id;
    RETURN NULL;
END
$$;
CREATE TABLE buttonwood_migrations (
    set_name text NOT NULL,
    version bigint NOT NULL,
    file text NOT NULL,
    applied_at timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    checksum text
);
CREATE TABLE buttonwood_owner (
    one integer NOT NULL,
    application_id bigint NOT NULL,
    CONSTRAINT buttonwood_owner_one_check CHECK ((one = 1))
);
CREATE TABLE chat_questions (
    channel_id bigint NOT NULL,
    user_id bigint NOT NULL,
    id text NOT NULL,
    guild_id bigint NOT NULL,
    follows bigint NOT NULL,
    kind text NOT NULL,
    payload text NOT NULL,
    locale text NOT NULL,
    token text NOT NULL,
    asked_at bigint NOT NULL,
    deadline bigint NOT NULL
);
CREATE TABLE cluster_leaders (
    name text NOT NULL,
    term text NOT NULL,
    inherited boolean DEFAULT false NOT NULL
);
CREATE TABLE cluster_signals (
    topic text NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE command_cooldowns (
    name text NOT NULL,
    uses integer NOT NULL,
    resets_at bigint NOT NULL
);
CREATE TABLE command_scopes (
    application_id bigint NOT NULL,
    guild_id bigint NOT NULL
);
CREATE TABLE component_ids (
    uuid text NOT NULL COLLATE pg_catalog."C",
    component_id text NOT NULL COLLATE pg_catalog."C",
    last_used timestamp without time zone NOT NULL,
    lifespan text NOT NULL COLLATE pg_catalog."C",
    deadline timestamp without time zone,
    user_ids text,
    role_ids text,
    single_use boolean,
    group_name text COLLATE pg_catalog."C",
    claim text,
    unshown boolean
);
CREATE TABLE component_listeners (
    name text NOT NULL,
    ordinal integer NOT NULL,
    seq bigint NOT NULL,
    claim text
);
CREATE TABLE component_messages (
    uuid text NOT NULL COLLATE pg_catalog."C",
    message_id bigint NOT NULL,
    channel_id bigint,
    guild_id bigint,
    token text,
    shown_at bigint,
    token_expires bigint,
    private boolean,
    parent_id bigint,
    application_id bigint,
    checked_at bigint
);
CREATE TABLE component_removals (
    seq bigint NOT NULL,
    uuid text NOT NULL,
    component_id text NOT NULL,
    reason text NOT NULL,
    removed_at timestamp without time zone NOT NULL
);
CREATE TABLE component_sends (
    uuid text NOT NULL COLLATE pg_catalog."C",
    send text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE component_uptime (
    began bigint NOT NULL,
    ended bigint NOT NULL
);
CREATE TABLE disabled_plugins (
    guild_id bigint NOT NULL,
    plugin text NOT NULL
);
CREATE TABLE gateway_presences (
    application_id bigint NOT NULL,
    presence text NOT NULL
);
CREATE TABLE gateway_sessions (
    shard integer NOT NULL,
    shard_count integer NOT NULL,
    application_id bigint NOT NULL,
    intents bigint NOT NULL,
    session_id text NOT NULL,
    resume_url text NOT NULL,
    sequence bigint NOT NULL,
    stored_at bigint NOT NULL,
    notes bytea NOT NULL,
    guilds bytea NOT NULL
);
ALTER TABLE ONLY gateway_sessions ALTER COLUMN guilds SET STORAGE EXTERNAL;
CREATE TABLE publisher_channels (
    channel_id bigint NOT NULL,
    last_message bigint DEFAULT 0 NOT NULL,
    nonce text DEFAULT ''::text NOT NULL,
    batch text DEFAULT '[]'::text NOT NULL,
    fixed_at bigint DEFAULT 0 NOT NULL,
    retries bigint DEFAULT 0 NOT NULL,
    problem text DEFAULT ''::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    failing_since bigint DEFAULT 0 NOT NULL,
    retry_at bigint DEFAULT 0 NOT NULL
);
CREATE TABLE publisher_entries (
    id bigint NOT NULL,
    log text NOT NULL,
    stream text NOT NULL,
    channel_id bigint NOT NULL,
    kind text NOT NULL,
    published_at bigint NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE publisher_entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE publisher_entries_id_seq OWNED BY publisher_entries.id;
CREATE TABLE publisher_logs (
    name text NOT NULL,
    channels text NOT NULL
);
CREATE TABLE publisher_set_aside (
    id bigint NOT NULL,
    log text NOT NULL,
    stream text NOT NULL,
    channel_id bigint NOT NULL,
    published_at bigint NOT NULL,
    reason text NOT NULL,
    body text NOT NULL
);
CREATE UNLOGGED TABLE recent_requests (
    application_id bigint NOT NULL,
    sent timestamp with time zone[] NOT NULL
);
CREATE TABLE role_members (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    stamp bigint NOT NULL,
    clicks text,
    changed text,
    attempt bigint NOT NULL,
    latest text DEFAULT '{}'::text NOT NULL,
    changed_at text DEFAULT '{}'::text NOT NULL
);
CREATE TABLE role_panels (
    id bigint NOT NULL,
    guild_id bigint NOT NULL,
    channel_id bigint NOT NULL,
    parent_id bigint NOT NULL,
    message_id bigint NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    style text NOT NULL,
    mode text NOT NULL,
    locale text NOT NULL,
    entries text,
    custom_ids text,
    redraw bigint NOT NULL,
    behind bigint NOT NULL,
    doubted bigint NOT NULL,
    next_look bigint NOT NULL,
    author_id bigint DEFAULT 0 NOT NULL,
    notice text DEFAULT ''::text NOT NULL
);
CREATE TABLE role_reactions (
    panel_id bigint NOT NULL,
    user_id bigint NOT NULL,
    emoji text NOT NULL,
    type bigint NOT NULL,
    guild_id bigint NOT NULL,
    state text NOT NULL,
    stamp bigint NOT NULL,
    held text,
    seen bigint DEFAULT 0 NOT NULL
);
CREATE TABLE server_settings (
    guild_id bigint NOT NULL,
    plugin text NOT NULL,
    chosen text NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE server_settings_revision (
    id integer NOT NULL,
    revision bigint NOT NULL
);
ALTER TABLE ONLY publisher_entries ALTER COLUMN id SET DEFAULT nextval('publisher_entries_id_seq'::regclass);
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 1, '0001_component_ids.sql', '2027-01-04 17:02:03.876938', 'c41c146cc6e70b74');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 2, '0002_cluster.sql', '2027-01-04 17:02:03.876938', '29930fd29ef6c1b3');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 3, '0003_command_scopes.sql', '2027-01-04 17:02:03.876938', 'ac9e994a0848751a');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 4, '0004_command_system.sql', '2027-01-04 17:02:03.876938', '6fd7269b908e33e4');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 5, '0005_gateway.sql', '2027-01-04 17:02:03.876938', 'e94f9f4bb1484522');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 6, '0006_component_lives.sql', '2027-01-04 17:02:03.876938', '892330ad81198c95');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 7, '0007_owner.sql', '2027-01-04 17:02:03.876938', '3fee7a58bb057834');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 8, '0008_server_settings.sql', '2027-01-04 17:02:03.876938', '3d501b22788933ef');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('core', 9, '0009_chat_questions.sql', '2027-01-04 17:02:03.876938', '9f112d7ea59a0e6e');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('publisher', 1, '0001_outbox.sql', '2027-01-04 17:02:03.943151', '8cca9228489a1a2c');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('roles', 1, '0001_role_panels.sql', '2027-01-04 17:02:03.943151', '7fbdef45cb016369');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('roles', 2, '0002_latest_clicks.sql', '2027-01-04 17:02:03.943151', 'fb8eec9626e5fce7');
INSERT INTO buttonwood_migrations (set_name, version, file, applied_at, checksum) VALUES ('roles', 3, '0003_notices.sql', '2027-01-04 17:02:03.943151', 'e0513298ce37c560');
INSERT INTO buttonwood_owner (one, application_id) VALUES (1, 1589690389206401024);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('componentstore.sweep', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('publisher', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('messages of permanent IDs', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('housekeeping', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('gateway', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_leaders (name, term, inherited) VALUES ('gateway/shard/0/1', 'AZQQMFTYLOBSMYE5NLIZGGOR4N BCHXOZLFGCHXXNGKH52NVCL3NU', false);
INSERT INTO cluster_signals (topic, version) VALUES ('plugin-switches', 1);
INSERT INTO component_ids (uuid, component_id, last_used, lifespan, deadline, user_ids, role_ids, single_use, group_name, claim, unshown) VALUES ('01a2e1a6-a33d-75bd-b709-2428541a530d', 'spoiler.reveal:{"text":"It''s the \"butler\": 執事 👀"}', '2027-01-04 17:02:04.093', 'REGULAR', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO component_ids (uuid, component_id, last_used, lifespan, deadline, user_ids, role_ids, single_use, group_name, claim, unshown) VALUES ('01a2e1a6-a343-7904-9c87-2d49a16413c8', 'roles.button:{"panel":"1589690390422749185","role":"1589690389206401030"}', '2027-01-04 17:02:04.099', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589690390422749185', NULL, NULL);
INSERT INTO component_ids (uuid, component_id, last_used, lifespan, deadline, user_ids, role_ids, single_use, group_name, claim, unshown) VALUES ('01a2e1a6-a34c-7574-9257-d41ea61d2389', 'roles.menu:{"panel":"1589690390464692225"}', '2027-01-04 17:02:04.108', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589690390464692225', NULL, NULL);
INSERT INTO component_ids (uuid, component_id, last_used, lifespan, deadline, user_ids, role_ids, single_use, group_name, claim, unshown) VALUES ('01a2e1a6-a34c-75ce-b80d-40a38659a29e', 'roles.drop:{"panel":"1589690390464692225"}', '2027-01-04 17:02:04.108', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589690390464692225', NULL, NULL);
INSERT INTO component_messages (uuid, message_id, channel_id, guild_id, token, shown_at, token_expires, private, parent_id, application_id, checked_at) VALUES ('01a2e1a6-a33d-75bd-b709-2428541a530d', 1589690390422749184, 1589690389206401026, 671088640000000000, NULL, 1799082124096962840, NULL, NULL, NULL, NULL, NULL);
INSERT INTO component_messages (uuid, message_id, channel_id, guild_id, token, shown_at, token_expires, private, parent_id, application_id, checked_at) VALUES ('01a2e1a6-a343-7904-9c87-2d49a16413c8', 1589690390439526400, 1589690389206401026, NULL, NULL, 1799082124100837623, NULL, NULL, NULL, 1589690389206401024, 1799082124142);
INSERT INTO component_messages (uuid, message_id, channel_id, guild_id, token, shown_at, token_expires, private, parent_id, application_id, checked_at) VALUES ('01a2e1a6-a34c-7574-9257-d41ea61d2389', 1589690390477275136, 1589690389206401026, NULL, NULL, 1799082124109865611, NULL, NULL, NULL, 1589690389206401024, 1799082124142);
INSERT INTO component_messages (uuid, message_id, channel_id, guild_id, token, shown_at, token_expires, private, parent_id, application_id, checked_at) VALUES ('01a2e1a6-a34c-75ce-b80d-40a38659a29e', 1589690390477275136, 1589690389206401026, NULL, NULL, 1799082124109865611, NULL, NULL, NULL, 1589690389206401024, 1799082124142);
INSERT INTO disabled_plugins (guild_id, plugin) VALUES (671088640000000000, 'ping');
INSERT INTO publisher_logs (name, channels) VALUES ('auditlog/671088640000000000', '["1589690389206401028"]');
INSERT INTO recent_requests (application_id, sent) VALUES (1589690389206401024, '{"2027-01-04 17:02:04.299689+00","2027-01-04 17:02:04.280558+00","2027-01-04 17:02:04.274247+00","2027-01-04 17:02:04.273325+00","2027-01-04 17:02:04.270506+00","2027-01-04 17:02:04.269415+00","2027-01-04 17:02:04.268401+00","2027-01-04 17:02:04.117344+00","2027-01-04 17:02:04.116557+00","2027-01-04 17:02:04.109207+00","2027-01-04 17:02:04.100284+00","2027-01-04 17:02:04.050503+00","2027-01-04 17:02:04.043513+00","2027-01-04 17:02:04.038708+00"}');
INSERT INTO role_panels (id, guild_id, channel_id, parent_id, message_id, title, description, style, mode, locale, entries, custom_ids, redraw, behind, doubted, next_look, author_id, notice) VALUES (1589690390422749185, 671088640000000000, 1589690389206401026, 0, 1589690390439526400, 'Buttons', '', 'buttons', 'any', 'en-US', '[{"role":"1589690389206401030","name":"Red"}]', '{"1589690389206401030":"01a2e1a6-a343-7904-9c87-2d49a16413c8"}', 0, 0, 0, 1799168524098689391, 1589690389206401024, '');
INSERT INTO role_panels (id, guild_id, channel_id, parent_id, message_id, title, description, style, mode, locale, entries, custom_ids, redraw, behind, doubted, next_look, author_id, notice) VALUES (1589690390464692225, 671088640000000000, 1589690389206401026, 0, 1589690390477275136, 'Menu', '', 'menu', 'any', 'en-US', '[{"role":"1589690389206401032","name":"Green"}]', '{"drop":"01a2e1a6-a34c-75ce-b80d-40a38659a29e","menu":"01a2e1a6-a34c-7574-9257-d41ea61d2389"}', 0, 0, 0, 1799168524107740132, 1589690389206401024, '');
INSERT INTO role_panels (id, guild_id, channel_id, parent_id, message_id, title, description, style, mode, locale, entries, custom_ids, redraw, behind, doubted, next_look, author_id, notice) VALUES (1589690390502440960, 671088640000000000, 1589690389206401026, 0, 1589690390506635264, 'Reactions', '', 'reactions', 'any', 'en-US', '[{"role":"1589690389206401034","name":"Blue","emoji":{"name":"🔵"}}]', '{}', 0, 0, 0, 1799168524116085644, 1589690389206401024, '');
SELECT pg_catalog.setval('publisher_entries_id_seq', 1, false);
ALTER TABLE ONLY buttonwood_migrations
    ADD CONSTRAINT buttonwood_migrations_pkey PRIMARY KEY (set_name, version);
ALTER TABLE ONLY buttonwood_owner
    ADD CONSTRAINT buttonwood_owner_pkey PRIMARY KEY (one);
ALTER TABLE ONLY chat_questions
    ADD CONSTRAINT chat_questions_pkey PRIMARY KEY (channel_id, user_id);
ALTER TABLE ONLY cluster_leaders
    ADD CONSTRAINT cluster_leaders_pkey PRIMARY KEY (name);
ALTER TABLE ONLY cluster_signals
    ADD CONSTRAINT cluster_signals_pkey PRIMARY KEY (topic);
ALTER TABLE ONLY command_cooldowns
    ADD CONSTRAINT command_cooldowns_pkey PRIMARY KEY (name);
ALTER TABLE ONLY command_scopes
    ADD CONSTRAINT command_scopes_pkey PRIMARY KEY (application_id, guild_id);
ALTER TABLE ONLY component_ids
    ADD CONSTRAINT component_ids_pkey PRIMARY KEY (uuid);
ALTER TABLE ONLY component_messages
    ADD CONSTRAINT component_messages_pkey PRIMARY KEY (uuid, message_id);
ALTER TABLE ONLY component_listeners
    ADD CONSTRAINT component_places_pkey PRIMARY KEY (name);
ALTER TABLE ONLY component_removals
    ADD CONSTRAINT component_removals_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY component_sends
    ADD CONSTRAINT component_sends_pkey PRIMARY KEY (uuid, send);
ALTER TABLE ONLY component_uptime
    ADD CONSTRAINT component_uptime_pkey PRIMARY KEY (began);
ALTER TABLE ONLY disabled_plugins
    ADD CONSTRAINT disabled_plugins_pkey PRIMARY KEY (guild_id, plugin);
ALTER TABLE ONLY gateway_presences
    ADD CONSTRAINT gateway_presences_pkey PRIMARY KEY (application_id);
ALTER TABLE ONLY gateway_sessions
    ADD CONSTRAINT gateway_sessions_pkey PRIMARY KEY (shard, shard_count);
ALTER TABLE ONLY publisher_channels
    ADD CONSTRAINT publisher_channels_pkey PRIMARY KEY (channel_id);
ALTER TABLE ONLY publisher_entries
    ADD CONSTRAINT publisher_entries_pkey PRIMARY KEY (channel_id, id);
ALTER TABLE ONLY publisher_logs
    ADD CONSTRAINT publisher_logs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY publisher_set_aside
    ADD CONSTRAINT publisher_set_aside_pkey PRIMARY KEY (id);
ALTER TABLE ONLY recent_requests
    ADD CONSTRAINT recent_requests_pkey PRIMARY KEY (application_id);
ALTER TABLE ONLY role_members
    ADD CONSTRAINT role_members_pkey PRIMARY KEY (guild_id, user_id);
ALTER TABLE ONLY role_panels
    ADD CONSTRAINT role_panels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY role_reactions
    ADD CONSTRAINT role_reactions_pkey PRIMARY KEY (panel_id, user_id, emoji, type);
ALTER TABLE ONLY server_settings
    ADD CONSTRAINT server_settings_pkey PRIMARY KEY (guild_id, plugin);
ALTER TABLE ONLY server_settings_revision
    ADD CONSTRAINT server_settings_revision_pkey PRIMARY KEY (id);
CREATE INDEX chat_questions_by_asked_at ON chat_questions USING btree (asked_at);
CREATE INDEX chat_questions_by_deadline ON chat_questions USING btree (deadline);
CREATE INDEX component_ids_deadline ON component_ids USING btree (deadline) WHERE (deadline IS NOT NULL);
CREATE INDEX component_ids_group ON component_ids USING btree (group_name) WHERE (group_name IS NOT NULL);
CREATE INDEX component_ids_idle ON component_ids USING btree (lifespan, "left"(component_id, GREATEST((strpos(component_id, ':'::text) - 1), 0)), GREATEST(last_used, deadline));
CREATE INDEX component_ids_unshown ON component_ids USING btree (GREATEST(last_used, deadline)) WHERE (unshown IS NOT NULL);
CREATE INDEX component_messages_checked ON component_messages USING btree (checked_at) WHERE (checked_at IS NOT NULL);
CREATE INDEX component_messages_message ON component_messages USING btree (message_id);
CREATE INDEX component_messages_place ON component_messages USING btree (COALESCE(guild_id, (0)::bigint), channel_id);
CREATE INDEX publisher_entries_by_stream ON publisher_entries USING btree (log, stream, id);
CREATE INDEX publisher_set_aside_by_log ON publisher_set_aside USING btree (log, id);
CREATE INDEX role_members_unsettled ON role_members USING btree (guild_id) WHERE (attempt <> 0);
CREATE INDEX role_panels_behind ON role_panels USING btree (guild_id) WHERE (behind <> 0);
CREATE INDEX role_panels_channel ON role_panels USING btree (channel_id);
CREATE INDEX role_panels_guild ON role_panels USING btree (guild_id);
CREATE INDEX role_panels_message ON role_panels USING btree (message_id);
CREATE INDEX role_panels_next_look ON role_panels USING btree (next_look);
CREATE INDEX role_panels_parent ON role_panels USING btree (parent_id);
CREATE INDEX role_panels_undrawn ON role_panels USING btree (guild_id) WHERE (redraw <> 0);
CREATE INDEX role_reactions_pending ON role_reactions USING btree (guild_id, stamp) WHERE (state = ANY (ARRAY['added'::text, 'removed'::text]));
CREATE INDEX server_settings_by_revision ON server_settings USING btree (revision);
CREATE CONSTRAINT TRIGGER publisher_take_place AFTER INSERT ON publisher_entries DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((new.id < 0)) EXECUTE FUNCTION publisher_take_place();
