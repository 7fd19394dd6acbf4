package playground

import (
	"context"
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

const (
	shownIDs     = 100
	shownPayload = 1000
)

// storedView is the inspector's list of component IDs.
type storedView struct {
	// Absent says why there is no list.
	Absent string     `json:"absent,omitempty"`
	IDs    []storedID `json:"ids,omitempty"`
	Count  int        `json:"count"`
	Hits   uint64     `json:"hits"`
	Misses uint64     `json:"misses"`
}

type storedID struct {
	UUID      string                  `json:"uuid"`
	Kind      string                  `json:"kind"`
	Payload   string                  `json:"payload"`
	Lifespan  componentstore.Lifespan `json:"lifespan"`
	Deadline  time.Time               `json:"deadline,omitzero"`
	SingleUse bool                    `json:"single_use"`
	LastUsed  time.Time               `json:"last_used"`
	// CacheHit is about the last lookup, and nil if there has been none.
	CacheHit *bool `json:"cache_hit"`
}

func (s *server) storedIDs(ctx context.Context) storedView {
	if s.bot == nil {
		return storedView{Absent: "Your bot runs in another process, so its database is not shown here."}
	}
	running := s.bot.state.Load().running
	if running == nil {
		return storedView{Absent: "The bot is not running."}
	}
	view, err := readStore(ctx, running.Store(), &s.bot.traces)
	if err != nil {
		return storedView{Absent: "The database cannot be read: " + err.Error()}
	}
	return view
}

func readStore(ctx context.Context, store *componentstore.Store, traces *traces) (storedView, error) {
	stats := store.Stats()
	view := storedView{Hits: stats.Hits, Misses: stats.Misses}
	counts, err := store.Count(ctx)
	if err != nil {
		return view, err
	}
	for _, count := range counts {
		view.Count += count.IDs
	}
	records, err := store.Recent(ctx, shownIDs)
	for _, record := range records {
		id := storedID{
			UUID: record.UUID, Kind: record.Kind, Payload: fmt.Sprintf("%.*s", shownPayload, record.Payload),
			Lifespan: record.Lifespan, Deadline: record.Deadline, SingleUse: record.SingleUse, LastUsed: record.LastUsed,
		}
		if id.Payload != record.Payload {
			id.Payload += "…"
		}
		if use, ok := traces.newest(func(t trace) bool { return t.CustomID == record.UUID }); ok {
			id.CacheHit = &use.CacheHit
			// The table's last use may lag by up to an hour.
			if at := use.InteractionID.Time(); at.After(id.LastUsed) {
				id.LastUsed = at
			}
		}
		view.IDs = append(view.IDs, id)
	}
	return view, err
}
