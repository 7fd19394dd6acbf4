package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// preflightTimeout is short, because a Discord that does not answer must not hold up a start.
const preflightTimeout = 3 * time.Second

// SwitchOnIntents is the remedy for what [PrivilegedIntents] finds.
const SwitchOnIntents = "switch that on under Privileged Gateway Intents, on the Bot page of the Developer Portal"

// Application is the part of Discord's application object that says whether a bot can work.
type Application struct {
	ID          snowflake.ID             `json:"id"`
	Name        string                   `json:"name"`
	Flags       discord.ApplicationFlags `json:"flags"`
	VerifyKey   string                   `json:"verify_key"`
	EndpointURL string                   `json:"interactions_endpoint_url"`
}

// intentFlags has the two flags of each privileged intent: for a verified application, and for one in few guilds.
var intentFlags = map[gateway.Intents]discord.ApplicationFlags{
	gateway.IntentGuildMembers:   discord.ApplicationFlagGatewayGuildMembers | discord.ApplicationFlagGatewayGuildMemberLimited,
	gateway.IntentGuildPresences: discord.ApplicationFlagGatewayPresence | discord.ApplicationFlagGatewayPresenceLimited,
	gateway.IntentMessageContent: discord.ApplicationFlagGatewayMessageContent | discord.ApplicationFlagGatewayMessageContentLimited,
}

// Granted returns the privileged intents that are switched on.
func (a *Application) Granted() (granted gateway.Intents) {
	for intent, flags := range intentFlags {
		if a.Flags&flags != 0 {
			granted |= intent
		}
	}
	return granted
}

// AskApplication reads the application that the token belongs to.
func AskApplication(ctx context.Context, config Config) (*Application, error) {
	if config.Env.Token == "" {
		return nil, ErrNoToken
	}
	client, err := restclient.New(restclient.Config{Token: config.Env.Token, URL: config.Env.APIURL, Log: config.Log})
	if err != nil {
		return nil, err
	}
	defer client.Close(ctx)
	var app Application
	err = client.Do(rest.GetCurrentApplication.Compile(nil), nil, &app, rest.WithCtx(ctx))
	if restclient.StatusOf(err) == http.StatusUnauthorized {
		return nil, ErrTokenRejected
	}
	if errors.Is(err, ratelimit.ErrBanned) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot ask Discord (%w); check the network and DISCORD_API_URL", err)
	}
	return &app, nil
}

// preflight looks, before an upgrade migrates, for what would stop it only after the migrations are kept.
func (b *Bot) preflight(ctx context.Context) error {
	if !b.mustMigrate() || b.firstStart() {
		return nil
	}
	if addr := b.config.Env.InteractionsAddr; addr != "" {
		listener, err := listen(ctx, "INTERACTIONS_ADDR", addr)
		if err != nil {
			return err
		}
		_ = listener.Close()
	}
	if b.config.Attach.Listen != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, preflightTimeout)
	defer cancel()
	app, err := AskApplication(ctx, b.config)
	if errors.Is(err, ErrTokenRejected) {
		return err
	}
	if app == nil {
		return nil
	}
	if missing := PrivilegedIntents(b.config.Plugins, app.Granted()); len(missing) > 0 {
		return &shards.FatalError{Code: gateway.CloseEventCodeDisallowedIntent.Code, Reason: strings.Join(missing, "; ") + "; " + SwitchOnIntents}
	}
	return nil
}

func listen(ctx context.Context, setting, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen where %s says, so free that address or choose another: %w", setting, err)
	}
	return listener, nil
}
