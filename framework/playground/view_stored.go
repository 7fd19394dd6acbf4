package playground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

const (
	shownIDs     = 100
	shownPayload = 1000
	// idleLimit is the default of COMPONENT_IDLE_LIMIT.
	idleLimit = 20 * 24 * time.Hour
)

// storedView is the inspector's list of component IDs.
type storedView struct {
	// Absent says why there is no list.
	Absent string     `json:"absent,omitempty"`
	IDs    []storedID `json:"ids,omitempty"`
	Count  int        `json:"count"`
	// Found is how many match the search.
	Found  int    `json:"found"`
	Hits   uint64 `json:"hits"`
	Misses uint64 `json:"misses"`
}

type storedID struct {
	UUID      string                  `json:"uuid"`
	Kind      string                  `json:"kind"`
	Payload   string                  `json:"payload"`
	Lifespan  componentstore.Lifespan `json:"lifespan"`
	Deadline  time.Time               `json:"deadline,omitzero"`
	SingleUse bool                    `json:"single_use"`
	LastUsed  time.Time               `json:"last_used"`
	// IdleAt is when it expires unless it is used, and zero if it has a deadline before that or is permanent.
	IdleAt time.Time `json:"idle_at,omitzero"`
	// CacheHit is about the last lookup, and nil if there has been none.
	CacheHit *bool `json:"cache_hit"`
}

func (s *server) storedIDs(ctx context.Context) storedView { return s.findStored(ctx, "") }

type searchRequest struct {
	Query string `json:"query"`
}

func (s *server) searchStored(ctx context.Context, r searchRequest) (storedView, error) {
	return s.findStored(ctx, r.Query), nil
}

func (s *server) findStored(ctx context.Context, query string) storedView {
	if s.bot == nil {
		return storedView{Absent: "Your bot runs in another process, so its database is not shown here."}
	}
	running := s.bot.state.Load().running
	if running == nil {
		return storedView{Absent: "The bot is not running."}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	view, err := running.stored(ctx, query)
	if err != nil {
		return storedView{Absent: "The database cannot be read: " + err.Error()}
	}
	for i := range view.IDs {
		view.IDs[i].complete(&s.bot.traces)
	}
	return view
}

// complete adds what the table does not say.
func (id *storedID) complete(traces *traces) {
	if use, ok := traces.newest(func(t trace) bool { return t.CustomID == id.UUID }); ok {
		id.CacheHit = &use.CacheHit
		// The table's last use may lag by up to an hour.
		if at := use.Interaction.Time(); at.After(id.LastUsed) {
			id.LastUsed = at
		}
	}
	if idle := id.LastUsed.Add(idleLimit); id.Lifespan == componentstore.Regular && (id.Deadline.IsZero() || idle.Before(id.Deadline)) {
		id.IdleAt = idle
	}
}

// readStore lists the latest IDs whose UUID, kind or payload holds every word of the query.
func readStore(ctx context.Context, store *componentstore.Store, query string) (storedView, error) {
	stats := store.Stats()
	view := storedView{Hits: stats.Hits, Misses: stats.Misses}
	counts, err := store.Count(ctx)
	if err != nil {
		return view, err
	}
	for _, count := range counts {
		view.Count += count.IDs
	}
	view.Found = view.Count
	words, limit := strings.Fields(strings.ToLower(query)), shownIDs
	if len(words) > 0 {
		limit = view.Count
	}
	records, err := store.Recent(ctx, limit)
	if len(words) > 0 {
		records = slices.DeleteFunc(records, func(r componentstore.Record) bool { return !holdsAll(r, words) })
		view.Found = len(records)
	}
	for _, record := range records[:min(len(records), shownIDs)] {
		view.IDs = append(view.IDs, storedID{
			UUID: record.UUID, Kind: record.Kind, Payload: shortPayload(record.Payload),
			Lifespan: record.Lifespan, Deadline: record.Deadline, SingleUse: record.SingleUse, LastUsed: record.LastUsed,
		})
	}
	return view, err
}

// unescaped undoes what encoding/json does to the characters of a mention.
var unescaped = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func holdsAll(r componentstore.Record, words []string) bool {
	text := strings.ToLower(r.UUID + " " + r.Kind + " " + unescaped.Replace(r.Payload))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func shortPayload(payload string) string {
	if short := fmt.Sprintf("%.*s", shownPayload, payload); short != payload {
		return short + "…"
	}
	return payload
}
