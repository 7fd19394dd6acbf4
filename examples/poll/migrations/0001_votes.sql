CREATE TABLE poll_votes (
    message_id BIGINT  NOT NULL,
    user_id    BIGINT  NOT NULL,
    choice     INTEGER NOT NULL,
    PRIMARY KEY (message_id, user_id)
);
