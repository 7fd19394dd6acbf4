package framework

import (
	"time"

	"github.com/disgoorg/snowflake/v2"
)

// Lifespan says how long an ID lives. The zero value keeps it until it has lain unused for the idle limit.
type Lifespan struct {
	permanent bool
	limited   bool
	limit     time.Duration
}

// Permanent keeps an ID for as long as a message shows it, or until it is revoked.
func Permanent() Lifespan { return Lifespan{permanent: true} }

// Within gives an ID a hard deadline, counted from when it is generated. Its component is then disabled in Discord.
func Within(limit time.Duration) Lifespan { return Lifespan{limited: true, limit: limit} }

// Policy is stored with an ID and enforced before its handler runs.
type Policy struct {
	// OnlyUser, OnlyUsers and OnlyRoles limit who may use the component. Matching any one of them is enough.
	// If none is set, anyone may; a list that is empty but not nil is set, and matches nobody.
	OnlyUser  snowflake.ID
	OnlyUsers []snowflake.ID
	OnlyRoles []snowflake.ID
	// SingleUse lets one click through, among all IDs from the same call of With, or with the same Group.
	// The use is spent even if the handler then fails.
	SingleUse bool
	// Group names IDs that can be revoked together. Each plugin has its own names.
	Group    string
	Lifespan Lifespan
}
