package componentstore

// A dialect holds the SQL that differs between the two databases. The expressions kind, idleSince
// and deadline repeat those of the indexes in the migrations, and must match them exactly.
type dialect struct {
	kind      string
	idleSince string
	deadline  string
	// instant, called on a timestamp literal, makes it comparable with idleSince and deadline.
	instant string
	// timestampCast follows a text expression that is assigned to a timestamp column.
	timestampCast string

	// inJSONArray follows an expression that must be among the strings of the first parameter.
	inJSONArray string

	lastUsedMillis string
	deadlineMillis string
	// serverNanos selects the server's time in Unix nanoseconds, if there is a server.
	serverNanos string

	// exclusive starts every transaction that does more than insert IDs. With one of those running at
	// a time, claims are atomic, removals are numbered in commit order and replicas cannot deadlock.
	exclusive string
}

// SQLite keeps times as text. julianday reads the spellings that a person might type; the second
// call reads Go's time.Time.String in UTC, which drivers write by default.
const sqliteLastUsed = "coalesce(julianday(last_used), julianday(substr(last_used, 1, 19)))"

var sqliteDialect = dialect{
	kind:           "substr(component_id, 1, instr(component_id, ':') - 1)",
	idleSince:      "max(" + sqliteLastUsed + ", coalesce(julianday(deadline), 0))",
	deadline:       "julianday(deadline)",
	instant:        "julianday",
	inJSONArray:    "IN (SELECT value FROM json_each($1))",
	lastUsedMillis: "CAST(round((" + sqliteLastUsed + " - 2440587.5) * 86400000) AS INTEGER)",
	deadlineMillis: "CAST(round((julianday(deadline) - 2440587.5) * 86400000) AS INTEGER)",
}

var postgresDialect = dialect{
	kind:           "left(component_id, greatest(strpos(component_id, ':') - 1, 0))",
	idleSince:      "greatest(last_used, deadline)",
	deadline:       "deadline",
	instant:        `"timestamp"`,
	timestampCast:  "::timestamp",
	inJSONArray:    "= ANY (ARRAY(SELECT json_array_elements_text($1::json)))",
	lastUsedMillis: "(date_part('epoch', last_used) * 1000)::bigint",
	deadlineMillis: "(date_part('epoch', deadline) * 1000)::bigint",
	serverNanos:    "SELECT (extract(epoch FROM clock_timestamp()) * 1000000000)::bigint",
	// The time-outs free the lock from a replica that hangs, and end a wait that its caller gave up.
	exclusive: `SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL lock_timeout = '5s';
		SELECT pg_advisory_xact_lock('component_ids'::regclass::oid::bigint)`,
}

// at is a time to compare with idleSince or deadline.
func (d dialect) at(millis int64) string {
	return d.instant + "(" + timestamp(millis) + ")"
}
