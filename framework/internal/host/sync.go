package host

import (
	"context"
	"net/http"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	firstSyncTimeout = 10 * time.Second
	syncTimeout      = 5 * time.Minute
)

// syncCommands stops the start only for a bad token. Buttons that are already on show
// must not depend on Discord accepting a list of commands.
func (b *Bot) syncCommands(ctx context.Context) error {
	err := b.syncOnce(ctx, firstSyncTimeout)
	if restclient.StatusOf(err) == http.StatusUnauthorized {
		return ErrTokenRejected
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if b.worthRetrying(err) {
		b.run(func(ctx context.Context) {
			backoff := wait.Backoff{First: time.Second, Longest: time.Minute}
			for backoff.Wait(ctx) == nil {
				if err := b.syncOnce(ctx, syncTimeout); ctx.Err() != nil || !b.worthRetrying(err) {
					return
				}
			}
		})
	}
	return nil
}

func (b *Bot) syncOnce(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if !b.config.Env.SyncCommands {
		// This tells the commands' IDs, for mentions. And nothing else would try the token of a bot that serves only HTTP.
		_, err := b.parts.Commands.Diff(ctx)
		return err
	}
	changes, err := b.parts.Commands.Sync(ctx)
	for _, change := range changes {
		b.config.Log.Info("synced a command", "change", change.String())
	}
	return err
}

// worthRetrying logs the error, if any.
func (b *Bot) worthRetrying(err error) bool {
	switch {
	case err == nil:
		return false
	case restclient.Transient(err), database.Unavailable(err):
		b.config.Log.Warn("could not check the commands with Discord; trying again", "error", err)
		return true
	}
	b.config.Log.Error("Discord refused the commands, so it keeps those it had", "error", err)
	if b.services.Trace != nil {
		b.services.Trace(wiring.Trace{Route: "command sync", Outcome: wiring.Failed, Err: err})
	}
	return false
}
