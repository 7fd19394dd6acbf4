package shards

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"golang.org/x/sync/semaphore"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// An advisor asks Discord for the gateway's address, the number of shards and
// the identify limits. Shards that start together share one answer.
type advisor struct {
	api rest.Gateway
	log *slog.Logger

	asking  *semaphore.Weighted // guards the rest
	latest  discord.GatewayBot
	expires time.Time
}

// await returns advice that is younger than one identify interval, so that it
// takes account of the last identify with any key. It outwaits an outage.
func (a *advisor) await(ctx context.Context) (discord.GatewayBot, error) {
	if err := a.asking.Acquire(ctx, 1); err != nil {
		return discord.GatewayBot{}, err
	}
	defer a.asking.Release(1)
	if time.Now().Before(a.expires) {
		return a.latest, nil
	}
	backoff := wait.Backoff{First: time.Second / 4, Longest: time.Minute}
	var outage wait.Outage
	for {
		asked := time.Now()
		advice, err := a.api.GetGatewayBot(rest.WithCtx(ctx))
		if err == nil && (advice == nil || advice.URL == "") {
			return discord.GatewayBot{}, errors.New("the API gave no gateway address: check DISCORD_API_URL")
		}
		if err == nil {
			advice.Shards = max(advice.Shards, 1)
			advice.SessionStartLimit.MaxConcurrency = max(advice.SessionStartLimit.MaxConcurrency, 1)
			a.latest, a.expires = *advice, asked.Add(identifyInterval)
			return a.latest, nil
		}
		if ctx.Err() != nil {
			return discord.GatewayBot{}, ctx.Err()
		}
		if final := finalAnswer(err); final != nil {
			return discord.GatewayBot{}, final
		}
		outage.Note(ctx, a.log, "Cannot get the gateway's address from Discord; retrying", err)
		if err := backoff.Wait(ctx); err != nil {
			return discord.GatewayBot{}, err
		}
	}
}

// finalAnswer returns the error to stop with, or nil if asking again may help.
func finalAnswer(err error) error {
	switch restclient.StatusOf(err) {
	case http.StatusUnauthorized:
		return fatalClose(gateway.CloseEventCodeAuthenticationFailed.Code)
	case http.StatusNotFound:
		return fmt.Errorf("the API has no gateway: check that DISCORD_API_URL ends in /api/v10: %w", err)
	}
	return nil
}

// forget makes the next await ask again. No shard may be running.
func (a *advisor) forget() { a.expires = time.Time{} }
