-- Messages that are on the board.
CREATE TABLE quotes (message_id BIGINT PRIMARY KEY);
