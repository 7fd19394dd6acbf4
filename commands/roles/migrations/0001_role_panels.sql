-- A stamp is a time in nanoseconds. In redraw, behind and doubted, 0 means that nothing is due.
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
CREATE INDEX role_panels_guild ON role_panels (guild_id);
CREATE INDEX role_panels_channel ON role_panels (channel_id);
CREATE INDEX role_panels_parent ON role_panels (parent_id);
CREATE INDEX role_panels_message ON role_panels (message_id);
CREATE INDEX role_panels_undrawn ON role_panels (guild_id) WHERE redraw <> 0;
CREATE INDEX role_panels_behind ON role_panels (guild_id) WHERE behind <> 0;

-- Every reaction that has been heard of, and whether it has been acted on.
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
CREATE INDEX role_reactions_pending ON role_reactions (guild_id, stamp) WHERE state IN ('added', 'removed');

-- The members whose roles a panel has changed lately, with their last few clicks.
CREATE TABLE role_members (
    guild_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    stamp    BIGINT NOT NULL,
    clicks   TEXT,
    changed  TEXT,
    attempt  BIGINT NOT NULL,
    PRIMARY KEY (guild_id, user_id)
);
CREATE INDEX role_members_unsettled ON role_members (guild_id) WHERE attempt <> 0;
