CREATE TABLE rooms (
    guild_id   BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    owner_id   BIGINT NOT NULL,
    PRIMARY KEY (guild_id, channel_id)
);
