package playground

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

const (
	shownInteractions = 50
	shownRequests     = 25
	shownViolations   = 5
	// assumedHandling stands in for the time that a bot in another process spends on an interaction.
	assumedHandling = 3 * time.Second
	tokenLife       = 15 * time.Minute
)

// interactionView is an entry of the inspector. One with no Type is of other work, such as a job.
// Bodies are text, since a bot may send broken JSON.
type interactionView struct {
	emulator.Origin
	At           time.Time     `json:"at"`
	Acknowledged *milliseconds `json:"acknowledged_ms"`
	Missed       bool          `json:"missed"`
	Payload      string        `json:"payload"`
	Requests     []requestView `json:"requests"`
	MoreRequests int           `json:"more_requests"`
	Trace        *traceView    `json:"trace"`

	// began and finished are real time.
	began, finished time.Time
}

type requestView struct {
	Method   string       `json:"method"`
	Path     string       `json:"path"`
	Status   int          `json:"status"`
	After    milliseconds `json:"after_ms"`
	Took     milliseconds `json:"took_ms"`
	Body     string       `json:"body"`
	Response string       `json:"response"`
}

type traceView struct {
	Route        string `json:"route"`
	Outcome      string `json:"outcome"`
	Error        string `json:"error,omitempty"`
	AutoDeferred bool   `json:"auto_deferred"`
	// The rest is set if a stored ID was looked up, Kind and Stored if it was found.
	UUID     string `json:"uuid,omitempty"`
	CacheHit *bool  `json:"cache_hit"`
	Kind     string `json:"kind,omitempty"`
	Stored   string `json:"stored,omitempty"`
}

func (s *server) latestInteractions() []interactionView {
	// The requests that carry an interaction's token are listed by that interaction.
	others := slices.DeleteFunc(s.discord.Requests(), func(r emulator.Request) bool { return strings.Contains(r.Path, "{token}") })
	var views []interactionView
	for _, i := range s.discord.Interactions(shownInteractions) {
		outcome := i.Outcome()
		view := interactionView{Origin: i.Origin, At: i.ID.Time(), Missed: outcome.Err != nil, Payload: string(i.Payload()), began: i.Sent}
		if outcome.Callback != 0 {
			view.Acknowledged = new(inMilliseconds(outcome.Latency))
		}
		view.Trace, view.finished = s.traceOf(i)
		for _, r := range i.Requests() {
			view.list(r)
		}
		for _, r := range others {
			if view.spans(r) {
				view.list(r)
			}
		}
		slices.SortStableFunc(view.Requests, func(a, b requestView) int { return cmp.Compare(a.After, b.After) })
		views = append(views, view)
	}
	views = slices.Concat(views, otherWork(others, views), s.otherFailures())
	slices.SortStableFunc(views, func(a, b interactionView) int { return a.began.Compare(b.began) })
	return views[max(0, len(views)-shownInteractions):]
}

// traceOf returns the bot's account of an interaction, if it has given one, and until when it was at work on it.
func (s *server) traceOf(i *emulator.Interaction) (*traceView, time.Time) {
	if s.bot == nil {
		return nil, i.Sent.Add(assumedHandling)
	}
	t, ok := s.bot.traces.newest(func(t trace) bool { return t.Interaction == i.ID })
	switch {
	case !ok && (i.Outcome().Err != nil || i.Sent.Before(s.began)):
		return nil, i.Sent // the bot was down, or this is from an earlier run
	case !ok:
		return nil, i.Sent.Add(tokenLife) // still at work
	}
	view := traceView{Route: t.Route, Outcome: string(t.Outcome), Error: t.Error, AutoDeferred: t.AutoDeferred, Kind: t.Kind, Stored: t.Payload}
	if uuid.Validate(t.CustomID) == nil {
		view.UUID, view.CacheHit = t.CustomID, &t.CacheHit
	}
	return &view, t.finished
}

// spans reports whether the bot made the request while it was at work on the interaction.
func (v *interactionView) spans(r emulator.Request) bool {
	return !r.Received.Before(v.began) && !r.Received.After(v.finished)
}

func (v *interactionView) list(r emulator.Request) {
	if len(v.Requests) == shownRequests {
		v.MoreRequests++
		return
	}
	v.Requests = append(v.Requests, requestView{
		Method: r.Method, Path: r.Path, Status: r.Status, Body: string(r.Body), Response: string(r.Response),
		After: inMilliseconds(r.Received.Sub(v.began)), Took: inMilliseconds(r.Took),
	})
}

func (s *server) latestViolations() []emulator.Violation {
	all := s.discord.Violations()
	return append([]emulator.Violation{}, all[max(0, len(all)-shownViolations):]...)
}
