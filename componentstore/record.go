package componentstore

import (
	"time"

	"github.com/google/uuid"
)

// ComponentId is what a UUID stands for. Both fields may hold any valid UTF-8, NUL included.
type ComponentId struct {
	// Kind names the payload's type, in at most 256 bytes.
	Kind string
	// Payload is the state, in at most [MaxPayload] bytes.
	Payload string
}

// Lifespan says whether an unused ID is evicted. The zero value means [Regular].
type Lifespan string

const (
	// Regular IDs are evicted once nobody has used them for the idle limit.
	Regular Lifespan = "REGULAR"
	// Permanent IDs stay until they are revoked, or until no message shows them any more.
	Permanent Lifespan = "PERMANENT"
)

// Policy holds the rules stored with an ID. The zero value is a regular ID that anyone may use.
type Policy struct {
	Lifespan Lifespan
	// Deadline, unless zero, is when the ID stops working. It is kept to the millisecond.
	Deadline time.Time
	// Users and Roles say who may use the ID. The store keeps them; the caller enforces them.
	Users, Roles []uint64
	// SingleUse lets one [Store.Claim] succeed, for this ID and the rest of its Group together.
	SingleUse bool
	// Group names IDs that are claimed and revoked together, in at most 256 bytes.
	Group string
}

// Record is a stored ID. Its Users and Roles are shared with the cache: do not modify them.
type Record struct {
	UUID string
	ComponentId
	Policy
	// LastUsed is the last use that has been written to the table.
	LastUsed time.Time
	// Cached reports whether the lookup was answered from the cache.
	Cached bool
}

func (r *Record) expired(now time.Time) bool {
	return !r.Deadline.IsZero() && !now.Before(r.Deadline)
}

const uuidLength = 36

// newUUID returns a UUIDv7, so that new rows land together at the end of each index.
func newUUID() string {
	return uuid.Must(uuid.NewV7()).String() // crypto/rand cannot fail
}

func isUUID(s string) bool {
	return len(s) == uuidLength && uuid.Validate(s) == nil
}

// onlyUUIDs drops the custom IDs that cannot be ours.
func onlyUUIDs(ids []string) []string {
	kept := make([]string, 0, len(ids))
	for _, id := range ids {
		if isUUID(id) {
			kept = append(kept, id)
		}
	}
	return kept
}
