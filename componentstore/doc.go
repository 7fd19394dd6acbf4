// Package componentstore maps UUIDs to payloads, so that a Discord component can carry any amount
// of state in its custom ID and keep working after a restart.
//
// A cache sits in front of the table component_ids, on SQLite or PostgreSQL. Every lookup heats its
// ID, and a periodic sweep deletes the [Regular] IDs that nobody has used for the idle limit,
// downtime not counted. Any number of processes may share one database.
//
// The package knows nothing of Discord's API. Start with [Open], [Store.Create] and [Store.Lookup];
// docs/store.md lists the guarantees and the stored format.
package componentstore
