package doctor

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
)

const discordTimeout = 15 * time.Second

var needsToken = found(skipped, "needs a token that Discord accepts")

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
	ctx, cancel := context.WithTimeout(ctx, discordTimeout)
	defer cancel()
	app, err := host.AskApplication(ctx, e.config)
	if err != nil {
		return failure(err)
	}
	e.application = app
	return found(passed, "belongs to the application %q (%s)", app.Name, app.ID)
}

func (e *examination) checkIntents(context.Context) finding {
	if e.application == nil {
		return needsToken
	}
	missing := host.PrivilegedIntents(e.config.Plugins, e.application.Granted())
	if e.bot != nil {
		missing = e.bot.PrivilegedIntents(e.application.Granted())
	}
	if len(missing) > 0 {
		return found(failed, "%s; %s", strings.Join(missing, "; "), host.SwitchOnIntents)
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
