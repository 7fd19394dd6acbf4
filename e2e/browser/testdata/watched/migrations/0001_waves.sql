CREATE TABLE waves (at TEXT);
