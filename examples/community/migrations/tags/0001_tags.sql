CREATE TABLE tags (
    guild_id  BIGINT NOT NULL,
    name      TEXT   NOT NULL,
    author_id BIGINT NOT NULL,
    content   TEXT   NOT NULL,
    PRIMARY KEY (guild_id, name)
);
