package framework

import (
	"log/slog"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// reporter tells the log, the metrics and the test kit how work ended.
type reporter struct {
	log    *slog.Logger
	tracer func(wiring.Trace)
}

func (r reporter) trace(trace wiring.Trace) {
	if r.tracer != nil {
		r.tracer(trace)
	}
}

// unattended logs the fault of a listener or a background task, which has no user to tell.
func (r reporter) unattended(name string, err error) {
	r.log.Error("work failed", "route", name, "error", err)
	r.trace(wiring.Trace{Route: name, Outcome: faultOutcome(err), Err: err})
}

func (r reporter) abandoned(name string) {
	r.log.Error("abandoned code that ignores its context", "route", name)
}
