package framework_test

import (
	"context"
	"testing"

	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// eachPinboard runs the test on both databases, with a bot whose /post and /whisper show one permanent button.
func eachPinboard(t *testing.T, test func(t *testing.T, b *bottest.Bot, db *bun.DB)) {
	t.Helper()
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		var db *bun.DB
		b := bottest.Config{Database: url, Options: fx.Populate(&db)}.New(t, plugin(func(ids generator) routes {
			post := func(ctx context.Context, e slash) error {
				return e.Reply(ctx, buttons(ids.With(framework.Policy{Lifespan: framework.Permanent()}), "A"))
			}
			return routes{framework.Button(echoNote), command("post", post), command("whisper", post).Ephemeral()}
		}))
		test(t, b, db)
	})
}

func TestPermanentIDsOfDeletedMessagesGoWithoutAMessageIntent(t *testing.T) {
	eachPinboard(t, func(t *testing.T, b *bottest.Bot, db *bun.DB) {
		ann := b.User("ann")
		kept, private := ann.Slash("post"), ann.Slash("whisper")
		b.Delete(ann.Slash("post"))
		equal(t, "IDs while the bot has not heard", storedIDs(t, db), 3)

		refusal := b.Inject(emulator.Fault{Route: "GET /channels/{channel}/messages/{message}", Status: 403, Code: 50001})
		b.Skip(2 * day)
		equal(t, "IDs after a refusal", storedIDs(t, db), 3)
		equal(t, "requests into a closed channel", refusal.Hits(), 1)
		refusal.Remove()

		b.Skip(2 * day)
		equal(t, "IDs after the check", storedIDs(t, db), 2)
		ann.Click(kept, "A").WantText("A")
		ann.Click(private, "A").WantText("A")
	})
}

func TestTheCheckLeavesWhatItDoesNotKnowToBeItsOwn(t *testing.T) {
	eachPinboard(t, func(t *testing.T, b *bottest.Bot, db *bun.DB) {
		ann := b.User("ann")
		foreign, unknown, adopted := ann.Slash("post"), ann.Slash("post"), ann.Slash("post")
		_, err := db.ExecContext(t.Context(), "UPDATE component_messages SET application_id = CASE message_id WHEN ? THEN 7 END", int64(foreign.ID()))
		must(t, err)
		b.Delete(foreign)
		b.Delete(unknown)
		b.Skip(2 * day)
		equal(t, "IDs of unknown senders", storedIDs(t, db), 3)

		b.Delete(adopted)
		b.Skip(2 * day)
		equal(t, "IDs once a message that was seen to be ours has gone", storedIDs(t, db), 2)
	})
}
