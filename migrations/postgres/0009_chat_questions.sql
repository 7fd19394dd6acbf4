-- The one open question to a user in a channel. Only a message with an ID above follows answers it.
-- token is that of the interaction, if the question was private. Times are in Unix milliseconds,
-- and deadline becomes 0 once the question is given up on.
CREATE TABLE chat_questions (
    channel_id BIGINT  NOT NULL,
    user_id    BIGINT  NOT NULL,
    id         TEXT    NOT NULL,
    guild_id   BIGINT  NOT NULL,
    follows    BIGINT  NOT NULL,
    kind       TEXT    NOT NULL,
    payload    TEXT    NOT NULL,
    locale     TEXT    NOT NULL,
    token      TEXT    NOT NULL,
    asked_at   BIGINT  NOT NULL,
    deadline   BIGINT  NOT NULL,
    PRIMARY KEY (channel_id, user_id)
);
CREATE INDEX chat_questions_by_asked_at ON chat_questions (asked_at);
CREATE INDEX chat_questions_by_deadline ON chat_questions (deadline);
