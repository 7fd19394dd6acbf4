package wiring

import (
	"time"

	"github.com/disgoorg/snowflake/v2"
)

// Outcome is how an interaction or a listener ended.
type Outcome string

// The outcomes. Those from Failed on are faults on the bot's side.
const (
	OK          Outcome = "ok"
	Refused     Outcome = "refused"
	Expired     Outcome = "expired"
	Unknown     Outcome = "unknown"
	Invalid     Outcome = "invalid"
	Shed        Outcome = "shed"
	Failed      Outcome = "error"
	Panicked    Outcome = "panic"
	TimedOut    Outcome = "timeout"
	Unavailable Outcome = "unavailable"
)

// Trace describes one finished interaction, listener or background task.
type Trace struct {
	// InteractionID is zero for all but interactions.
	InteractionID snowflake.ID
	// Route is a declared route's name, or empty; users cannot make one up.
	Route   string
	Outcome Outcome
	// Err is set where the fault is the bot's.
	Err error
	// Acknowledged is the time from receipt to the first answer, or zero if none got through.
	Acknowledged time.Duration
	AutoDeferred bool
	CustomID     string
	CacheHit     bool
	// Kind and Payload are what CustomID stood for.
	Kind, Payload string
}
