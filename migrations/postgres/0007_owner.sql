-- The one Discord application that may use this database. The first to start records itself.
CREATE TABLE buttonwood_owner (
    one            INTEGER NOT NULL PRIMARY KEY CHECK (one = 1),
    application_id BIGINT  NOT NULL
);
