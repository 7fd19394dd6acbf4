package componentstore_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

func TestLookupsThatShareAReadEachGetTheirOwnOutcome(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		first := w.open()
		ids := w.createMany(first, 600, regular)
		w.ok(first.Close(t.Context()))
		for i := 0; i < len(ids); i += 30 {
			w.exec("DELETE FROM component_ids WHERE uuid = ?", ids[i])
			w.exec("UPDATE component_ids SET user_ids = 'nobody' WHERE uuid = ?", ids[i+1])
		}

		s := w.open()
		var all sync.WaitGroup
		for i, id := range ids {
			all.Go(func() {
				record, err := s.Lookup(t.Context(), id)
				deleted, damaged := i%30 == 0, i%30 == 1
				if errors.Is(err, componentstore.ErrNotFound) != deleted || (err != nil) != (deleted || damaged) || err == nil && record.UUID != id {
					t.Errorf("row %d gave %q and %v", i, record.UUID, err)
				}
			})
		}
		all.Wait()
	})
}

func TestAnIDReadFromTheTableIsStillBoundToWhatIsNew(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		first := w.open()
		complete, lacksGuild := w.create(first, regular), w.create(first, regular)
		first.Bind(componentstore.Message{GuildID: 1, ChannelID: 2, ID: 3}, complete)
		first.Bind(componentstore.Message{ChannelID: 2, ID: 3}, lacksGuild)
		w.ok(first.Close(t.Context()))

		s := w.open()
		w.lookup(s, complete)
		w.lookup(s, lacksGuild)
		s.Bind(componentstore.Message{GuildID: 1, ChannelID: 2, ID: 3}, complete, lacksGuild)
		s.Bind(componentstore.Message{GuildID: 1, ChannelID: 2, ID: 4}, complete)
		w.ok(s.Flush(t.Context()))
		w.wantRows("component_messages WHERE guild_id = 1", 3)
	})
}
