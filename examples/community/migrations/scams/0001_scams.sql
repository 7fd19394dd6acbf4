-- Messages that wait to be deleted.
CREATE TABLE scams (
    channel_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    PRIMARY KEY (channel_id, message_id)
);
