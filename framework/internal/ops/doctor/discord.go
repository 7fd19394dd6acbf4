package doctor

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

const discordTimeout = 15 * time.Second

var needsToken = found(skipped, "needs a token that Discord accepts")

// application is the part of Discord's application object that the checks read.
type application struct {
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

// Undeliverable says why Discord's interactions would not reach or satisfy a bot with these settings.
// It returns "" if they would, and also if Discord cannot be asked.
func Undeliverable(ctx context.Context, config host.Config) string {
	e := &examination{config: config}
	e.checkToken(ctx)
	for _, f := range []finding{e.checkTransport(ctx), e.checkPublicKey(ctx)} {
		if f.verdict == failed {
			return f.detail
		}
	}
	return ""
}

func (e *examination) checkToken(ctx context.Context) finding {
	env := e.config.Env
	if env.Token == "" {
		return failure(host.ErrNoToken)
	}
	client, err := restclient.New(restclient.Config{Token: env.Token, URL: env.APIURL, Log: e.config.Log})
	if err != nil {
		return failure(err)
	}
	ctx, cancel := context.WithTimeout(ctx, discordTimeout)
	defer cancel()
	defer client.Close(ctx)
	var app application
	err = client.Do(rest.GetCurrentApplication.Compile(nil), nil, &app, rest.WithCtx(ctx))
	if restclient.StatusOf(err) == http.StatusUnauthorized {
		return failure(host.ErrTokenRejected)
	}
	if err != nil {
		return found(failed, "cannot ask Discord (%v); check the network and DISCORD_API_URL", err)
	}
	e.application = &app
	return found(passed, "belongs to the application %q (%s)", app.Name, app.ID)
}

func (e *examination) checkIntents(context.Context) finding {
	if e.application == nil {
		return needsToken
	}
	var granted gateway.Intents
	for intent, flags := range intentFlags {
		if e.application.Flags&flags != 0 {
			granted |= intent
		}
	}
	if missing := host.PrivilegedIntents(e.config.Plugins, granted); len(missing) > 0 {
		return found(failed, "%s; switch that on under Privileged Gateway Intents, on the Bot page of the Developer Portal", strings.Join(missing, "; "))
	}
	return found(passed, "no plugin needs a privileged intent that is switched off")
}

func (e *examination) checkTransport(context.Context) finding {
	if e.application == nil {
		return needsToken
	}
	switch url, addr := e.application.EndpointURL, e.config.Env.InteractionsAddr; {
	case url == "" && addr == "":
		return found(passed, "arrive over the gateway")
	case addr == "":
		return found(failed, "Discord posts interactions to %s, and sends none over the gateway; "+
			"set INTERACTIONS_ADDR, or clear the Interactions Endpoint URL in the Developer Portal", url)
	case url == "":
		return found(failed, "INTERACTIONS_ADDR is set, but Discord has no address to post interactions to; "+
			"with the bot running, enter the public URL of /interactions as the Interactions Endpoint URL in the Developer Portal")
	default:
		return found(passed, "are posted to %s, which must lead to /interactions at %s", url, addr)
	}
}

func (e *examination) checkPublicKey(context.Context) finding {
	const remedy = "copy it from the General Information page of the Developer Portal"
	switch env := e.config.Env; {
	case env.PublicKey == nil:
		return found(passed, "the gateway needs none")
	case e.application == nil:
		return needsToken
	case strings.EqualFold(hex.EncodeToString(env.PublicKey), e.application.VerifyKey):
		return found(passed, "is the application's")
	case env.InteractionsAddr == "":
		return found(noted, "DISCORD_PUBLIC_KEY is not the application's; before you set INTERACTIONS_ADDR, %s", remedy)
	default:
		return found(failed, "DISCORD_PUBLIC_KEY is not the application's, so every interaction is refused; %s", remedy)
	}
}

func (e *examination) checkCommands(ctx context.Context) finding {
	if e.application == nil {
		return needsToken
	}
	if e.bot == nil {
		return found(skipped, "needs plugins that can be built")
	}
	changes, err := e.bot.Commands().Diff(ctx)
	if err != nil {
		return failure(err)
	}
	var list strings.Builder
	for _, change := range changes {
		list.WriteString("\n" + change.String())
	}
	switch {
	case len(changes) == 0:
		return found(passed, "Discord's match the bot's")
	case e.config.Env.SyncCommands:
		return found(noted, "Discord's differ from the bot's; the next start, or `commands sync`, makes these changes:%s", &list)
	default:
		return found(failed, "Discord's differ from the bot's, and SYNC_COMMANDS is off; `commands sync` makes these changes:%s", &list)
	}
}

func (e *examination) inviteLink() string {
	var permissions discord.Permissions
	for _, plugin := range e.config.Plugins {
		permissions |= plugin.Permissions
	}
	if e.bot != nil { // only plugins that can be built tell what their routes require
		permissions = e.bot.Permissions()
	}
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=%d", e.application.ID, permissions)
}
