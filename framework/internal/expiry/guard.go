package expiry

import (
	"context"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const (
	// guardedFor is how long before a deadline its message's edits take turns. Earlier ones are over by then.
	guardedFor = 10 * time.Second
	// askTimeout lets an edit go ahead when the database does not answer.
	askTimeout = time.Second
)

// Guard keeps edits from being undone. Discord cannot change one component, so the disabler
// reads a message and writes all its components back, and no other edit may come in between.
type Guard struct {
	Store   *componentstore.Store
	Cluster *cluster.Cluster
}

// Edit waits for the message's other edits, on any replica, if one of its IDs is about to be disabled.
func (g Guard) Edit(ctx context.Context, message snowflake.ID) (done func()) {
	asking, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	if due, _ := g.Store.DueWithin(asking, uint64(message), guardedFor); due {
		if unlock, err := g.Cluster.Lock(ctx, editLock(message)); err == nil {
			return unlock
		}
	}
	return func() {}
}

func editLock(message snowflake.ID) string { return "edit:" + message.String() }
