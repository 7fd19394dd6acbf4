-- A database that the sample bot wrote, with what Discord held. Never change this file.
-- id guild 671088640000000000
-- id general 1589008739422175233
-- id log 1589008739422175235
-- id Red 1589008739422175237
-- id Green 1589008739422175238
-- id Blue 1589008739422175239
-- message spoiler 1589008755717046272 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2d7f6-dd6e-745b-84f7-0af3a32b6291","style":1,"label":"Reveal"}]}],"content":"spoiler"}
-- message buttons 1589008755909984256 {"components":[{"type":1,"id":1,"components":[{"type":2,"id":2,"custom_id":"01a2d7f6-dda3-7616-920f-bc8f14742bd9","style":2,"label":"Red"}]}],"content":"buttons"}
-- message menu 1589008756266500096 {"components":[{"type":1,"id":1,"components":[{"type":3,"id":2,"custom_id":"01a2d7f6-ddf7-7caf-b6bb-de3ce42330a7","placeholder":"Choose roles","options":[{"label":"Green","value":"1589008739422175238"}],"min_values":0,"max_values":1,"required":false}]},{"type":1,"id":3,"components":[{"type":2,"id":4,"custom_id":"01a2d7f6-ddf7-7d1e-9310-8d72669f77df","style":2,"label":"Remove roles…"}]}],"content":"menu"}
-- message reactions 1589008756354580480 {"components":[],"content":"reactions"}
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
    applied_at timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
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
    claim text
);
CREATE TABLE component_listeners (
    listener integer NOT NULL,
    seq bigint NOT NULL,
    claim text
);
CREATE TABLE component_messages (
    uuid text NOT NULL COLLATE pg_catalog."C",
    message_id bigint NOT NULL,
    channel_id bigint,
    guild_id bigint,
    token text
);
CREATE TABLE component_removals (
    seq bigint NOT NULL,
    uuid text NOT NULL,
    component_id text NOT NULL,
    reason text NOT NULL,
    removed_at timestamp without time zone NOT NULL
);
CREATE TABLE disabled_plugins (
    guild_id bigint NOT NULL,
    plugin text NOT NULL
);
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
CREATE TABLE role_members (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    stamp bigint NOT NULL,
    clicks text,
    changed text,
    attempt bigint NOT NULL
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
    next_look bigint NOT NULL
);
CREATE TABLE role_reactions (
    panel_id bigint NOT NULL,
    user_id bigint NOT NULL,
    emoji text NOT NULL,
    type bigint NOT NULL,
    guild_id bigint NOT NULL,
    state text NOT NULL,
    stamp bigint NOT NULL,
    held text
);
ALTER TABLE ONLY publisher_entries ALTER COLUMN id SET DEFAULT nextval('publisher_entries_id_seq'::regclass);
INSERT INTO buttonwood_migrations VALUES ('core', 1, '0001_component_ids.sql', '2027-01-02 19:53:28.482247');
INSERT INTO buttonwood_migrations VALUES ('core', 2, '0002_cluster.sql', '2027-01-02 19:53:28.482247');
INSERT INTO buttonwood_migrations VALUES ('core', 3, '0003_command_scopes.sql', '2027-01-02 19:53:28.482247');
INSERT INTO buttonwood_migrations VALUES ('core', 4, '0004_command_system.sql', '2027-01-02 19:53:28.482247');
INSERT INTO buttonwood_migrations VALUES ('publisher', 1, '0001_outbox.sql', '2027-01-02 19:53:28.574723');
INSERT INTO buttonwood_migrations VALUES ('roles', 1, '0001_role_panels.sql', '2027-01-02 19:53:28.574723');
INSERT INTO cluster_signals VALUES ('plugin-switches', 1);
INSERT INTO component_ids VALUES ('01a2d7f6-dd6e-745b-84f7-0af3a32b6291', 'spoiler.reveal:{"text":"It''s the \"butler\": 執事 👀"}', '2027-01-02 19:53:29.71', 'REGULAR', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO component_ids VALUES ('01a2d7f6-dda3-7616-920f-bc8f14742bd9', 'roles.button:{"panel":"1589008755863846913","role":"1589008739422175237"}', '2027-01-02 19:53:29.763', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589008755863846913', NULL);
INSERT INTO component_ids VALUES ('01a2d7f6-ddf7-7caf-b6bb-de3ce42330a7', 'roles.menu:{"panel":"1589008756232945665"}', '2027-01-02 19:53:29.847', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589008756232945665', NULL);
INSERT INTO component_ids VALUES ('01a2d7f6-ddf7-7d1e-9310-8d72669f77df', 'roles.drop:{"panel":"1589008756232945665"}', '2027-01-02 19:53:29.847', 'PERMANENT', NULL, NULL, NULL, NULL, 'roles:1589008756232945665', NULL);
INSERT INTO component_messages VALUES ('01a2d7f6-dd6e-745b-84f7-0af3a32b6291', 1589008755717046272, 1589008739422175233, 671088640000000000, NULL);
INSERT INTO component_messages VALUES ('01a2d7f6-dda3-7616-920f-bc8f14742bd9', 1589008755909984256, 1589008739422175233, NULL, NULL);
INSERT INTO component_messages VALUES ('01a2d7f6-ddf7-7caf-b6bb-de3ce42330a7', 1589008756266500096, 1589008739422175233, NULL, NULL);
INSERT INTO component_messages VALUES ('01a2d7f6-ddf7-7d1e-9310-8d72669f77df', 1589008756266500096, 1589008739422175233, NULL, NULL);
INSERT INTO disabled_plugins VALUES (671088640000000000, 'ping');
INSERT INTO publisher_logs VALUES ('auditlog/671088640000000000', '["1589008739422175235"]');
INSERT INTO role_panels VALUES (1589008755863846913, 671088640000000000, 1589008739422175233, 0, 1589008755909984256, 'Colours', '', 'buttons', 'any', 'en-US', '[{"role":"1589008739422175237","name":"Red"}]', '{"1589008739422175237":"01a2d7f6-dda3-7616-920f-bc8f14742bd9"}', 0, 0, 0, 0);
INSERT INTO role_panels VALUES (1589008756232945665, 671088640000000000, 1589008739422175233, 0, 1589008756266500096, 'Colours', '', 'menu', 'any', 'en-US', '[{"role":"1589008739422175238","name":"Green"}]', '{"drop":"01a2d7f6-ddf7-7d1e-9310-8d72669f77df","menu":"01a2d7f6-ddf7-7caf-b6bb-de3ce42330a7"}', 0, 0, 0, 0);
INSERT INTO role_panels VALUES (1589008756329414657, 671088640000000000, 1589008739422175233, 0, 1589008756354580480, 'Colours', '', 'reactions', 'any', 'en-US', '[{"role":"1589008739422175239","name":"Blue","emoji":{"name":"🔵"}}]', '{}', 0, 0, 0, 0);
SELECT pg_catalog.setval('publisher_entries_id_seq', 1, false);
ALTER TABLE ONLY buttonwood_migrations
    ADD CONSTRAINT buttonwood_migrations_pkey PRIMARY KEY (set_name, version);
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
ALTER TABLE ONLY component_listeners
    ADD CONSTRAINT component_listeners_pkey PRIMARY KEY (listener);
ALTER TABLE ONLY component_messages
    ADD CONSTRAINT component_messages_pkey PRIMARY KEY (uuid, message_id);
ALTER TABLE ONLY component_removals
    ADD CONSTRAINT component_removals_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY disabled_plugins
    ADD CONSTRAINT disabled_plugins_pkey PRIMARY KEY (guild_id, plugin);
ALTER TABLE ONLY publisher_channels
    ADD CONSTRAINT publisher_channels_pkey PRIMARY KEY (channel_id);
ALTER TABLE ONLY publisher_entries
    ADD CONSTRAINT publisher_entries_pkey PRIMARY KEY (channel_id, id);
ALTER TABLE ONLY publisher_logs
    ADD CONSTRAINT publisher_logs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY publisher_set_aside
    ADD CONSTRAINT publisher_set_aside_pkey PRIMARY KEY (id);
ALTER TABLE ONLY role_members
    ADD CONSTRAINT role_members_pkey PRIMARY KEY (guild_id, user_id);
ALTER TABLE ONLY role_panels
    ADD CONSTRAINT role_panels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY role_reactions
    ADD CONSTRAINT role_reactions_pkey PRIMARY KEY (panel_id, user_id, emoji, type);
CREATE INDEX component_ids_deadline ON component_ids USING btree (deadline) WHERE (deadline IS NOT NULL);
CREATE INDEX component_ids_group ON component_ids USING btree (group_name) WHERE (group_name IS NOT NULL);
CREATE INDEX component_ids_idle ON component_ids USING btree (lifespan, "left"(component_id, GREATEST((strpos(component_id, ':'::text) - 1), 0)), GREATEST(last_used, deadline));
CREATE INDEX component_messages_message ON component_messages USING btree (message_id);
CREATE INDEX component_messages_place ON component_messages USING btree (COALESCE(guild_id, (0)::bigint), channel_id);
CREATE INDEX publisher_entries_by_stream ON publisher_entries USING btree (log, stream, id);
CREATE INDEX publisher_set_aside_by_log ON publisher_set_aside USING btree (log, id);
CREATE INDEX role_members_unsettled ON role_members USING btree (guild_id) WHERE (attempt <> 0);
CREATE INDEX role_panels_behind ON role_panels USING btree (guild_id) WHERE (behind <> 0);
CREATE INDEX role_panels_channel ON role_panels USING btree (channel_id);
CREATE INDEX role_panels_guild ON role_panels USING btree (guild_id);
CREATE INDEX role_panels_message ON role_panels USING btree (message_id);
CREATE INDEX role_panels_parent ON role_panels USING btree (parent_id);
CREATE INDEX role_panels_undrawn ON role_panels USING btree (guild_id) WHERE (redraw <> 0);
CREATE INDEX role_reactions_pending ON role_reactions USING btree (guild_id, stamp) WHERE (state = ANY (ARRAY['added'::text, 'removed'::text]));
CREATE CONSTRAINT TRIGGER publisher_take_place AFTER INSERT ON publisher_entries DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((new.id < 0)) EXECUTE FUNCTION publisher_take_place();
