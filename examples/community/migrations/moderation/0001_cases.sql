CREATE TABLE moderation_cases (
    guild_id     BIGINT NOT NULL,
    user_id      BIGINT NOT NULL,
    id           BIGINT NOT NULL, -- the interaction's, which also tells the time
    moderator_id BIGINT NOT NULL,
    action       TEXT   NOT NULL,
    reason       TEXT   NOT NULL,
    PRIMARY KEY (guild_id, user_id, id)
);
