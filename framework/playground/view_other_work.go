package playground

import (
	"slices"
	"strings"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// pause is the silence that ends one entry of other work.
const pause = time.Second

// otherWork gives entries to the requests in guilds and channels that no interaction accounts for:
// those of listeners, jobs and deadlines. Requests that follow each other closely share one.
func otherWork(requests []emulator.Request, interactions []interactionView) (views []interactionView) {
	requests = slices.DeleteFunc(slices.Clone(requests), func(r emulator.Request) bool {
		return !strings.HasPrefix(r.Path, "/guilds/") && !strings.HasPrefix(r.Path, "/channels/") ||
			len(interactions) == shownInteractions && r.Received.Before(interactions[0].began) ||
			slices.ContainsFunc(interactions, func(i interactionView) bool { return i.spans(r) })
	})
	slices.SortStableFunc(requests, func(a, b emulator.Request) int { return a.Received.Compare(b.Received) })
	var last time.Time
	for _, r := range requests {
		interrupted := slices.ContainsFunc(interactions, func(i interactionView) bool { return i.began.After(last) && i.began.Before(r.Received) })
		if interrupted || r.Received.Sub(last) > pause {
			views = append(views, entryAt(r.Received))
		}
		views[len(views)-1].list(r)
		last = r.Received
	}
	return views
}

// otherFailures gives an entry to each failure of a listener, a job or a task.
func (s *server) otherFailures() (views []interactionView) {
	if s.bot == nil {
		return nil
	}
	for _, t := range s.bot.traces.otherFailures() {
		view := entryAt(t.finished)
		view.Trace = &traceView{Route: t.Route, Outcome: string(t.Outcome), Error: t.Error}
		views = append(views, view)
	}
	return views
}

func entryAt(began time.Time) interactionView {
	return interactionView{Origin: emulator.Origin{ID: emulator.ID(began.UnixNano())}, began: began}
}
