CREATE TABLE probe_notes (note TEXT NOT NULL);
