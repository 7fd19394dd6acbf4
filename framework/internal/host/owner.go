package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// application returns the ID of the Discord application, or zero without a token or against the emulator in this process.
func (c Config) application() snowflake.ID {
	if c.Attach.Listen != nil {
		return 0
	}
	id, _ := wire.ApplicationID(c.Env.Token) // the client reports a bad token
	return id
}

// CheckOwner refuses a database that belongs to another application. The two would compete for the same shards,
// and each would take the other's jobs and buttons for its own.
func CheckOwner(ctx context.Context, db *bun.DB, config Config) error {
	ours := config.application()
	if ours == 0 {
		return nil
	}
	if exists, err := database.HasTable(ctx, db, "buttonwood_owner"); err != nil || !exists {
		return err
	}
	var owners []snowflake.ID
	if err := db.NewRaw("SELECT application_id FROM buttonwood_owner WHERE application_id <> ?", ours).Scan(ctx, &owners); err != nil || len(owners) == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, preflightTimeout)
	defer cancel()
	if _, err := AskApplication(ctx, config); errors.Is(err, ErrTokenRejected) {
		return err // it is no application's at all
	}
	return fmt.Errorf("the database belongs to the Discord application %s, but DISCORD_TOKEN is that of application %s; "+
		"give each application a DATABASE_URL of its own, or, if this one replaces the other for good, run: DELETE FROM buttonwood_owner", owners[0], ours)
}

// claimDatabase follows the first use of the token, so that a wrong one does not lock the right one out.
// The bot is serving by then, and an outage must not stop it.
func (b *Bot) claimDatabase(ctx context.Context) error {
	if err := b.claim(ctx); !database.Unavailable(err) {
		return err
	}
	b.run(func(ctx context.Context) {
		pauses := wait.Backoff{First: time.Second, Longest: time.Minute}
		for pauses.Wait(ctx) == nil {
			if err := b.claim(ctx); !database.Unavailable(err) {
				if err != nil && ctx.Err() == nil {
					b.fail(err)
				}
				return
			}
		}
	})
	return nil
}

func (b *Bot) claim(ctx context.Context) error {
	ours, db := b.config.application(), b.pools.Framework
	if ours == 0 {
		return nil
	}
	if _, err := db.ExecContext(ctx, "INSERT INTO buttonwood_owner (one, application_id) VALUES (1, ?) ON CONFLICT DO NOTHING", ours); err != nil {
		return fmt.Errorf("recording the database's application: %w", err)
	}
	return CheckOwner(ctx, db, b.config)
}
