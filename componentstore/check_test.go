package componentstore_test

import (
	"errors"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

func TestAMessageThatCannotBeCheckedHoldsUpNoOther(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const application, broken, deleted = 7, 1, 2
		s, ids := w.open(), map[uint64]string{}
		for _, message := range []uint64{broken, deleted} {
			ids[message] = w.create(s, componentstore.Policy{Lifespan: componentstore.Permanent})
			s.Bind(componentstore.Message{ChannelID: 9, ID: message, ApplicationID: application}, ids[message])
			w.ok(s.Flush(t.Context()))
			w.skip(24 * time.Hour)
		}
		errDiscord := errors.New("500")
		look := func(m componentstore.Message) (componentstore.Finding, error) {
			if m.ID == broken {
				return componentstore.Unclear, errDiscord
			}
			return componentstore.Gone, nil
		}
		w.fails(s.CheckMessages(t.Context(), application, look), errDiscord)
		w.ok(s.CheckMessages(t.Context(), application, look))
		w.gone(s, ids[deleted])
		w.lookup(s, ids[broken])
	})
}
