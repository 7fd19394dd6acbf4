-- One row per topic. A process that finds a version changed runs its watchers of that topic.
CREATE TABLE cluster_signals (
    topic   TEXT    NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL
);
