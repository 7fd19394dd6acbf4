CREATE TABLE mutes (
    guild_id BIGINT NOT NULL,
    user_id  BIGINT NOT NULL,
    role_id  BIGINT NOT NULL, -- the one that was given, since the setting may change
    ends_at  BIGINT NOT NULL, -- Unix seconds
    PRIMARY KEY (guild_id, user_id, role_id)
);
