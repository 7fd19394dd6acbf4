package settings_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework"
)

type config struct {
	Channel  framework.ChannelRef `desc:"Where reports go" channels:"text" bot:"post"`
	Helpers  []framework.RoleRef  `desc:"What helpers get" bot:"grant"`
	Thanks   string               `desc:"What to answer" max:"200" default:"Thank you."`
	Remind   time.Duration        `desc:"When to remind" min:"1m" default:"1h"`
	Escalate *time.Duration       `desc:"When to escalate" formerly:"alarm"`
}

func (c config) Validate() error {
	if c.Escalate != nil && *c.Escalate <= c.Remind {
		return errors.New("the reminder must come before the escalation")
	}
	return nil
}

var reportsPlugin = framework.Plugin{
	Name:           "reports",
	Description:    "Passes reports on.",
	Commands:       []any{newReports},
	ServerSettings: framework.ServerSettingsOf[config](),
}

type reports struct {
	settings framework.ServerSettings[config]
	client   rest.Rest
}

func newReports(settings framework.ServerSettings[config], client rest.Rest) *reports {
	return &reports{settings, client}
}

func (r *reports) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("report", "Call a moderator", r.report).Check(r.settings.Needs("channel")).Ephemeral(),
	}
}

func (r *reports) report(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	config := r.settings.Get(e.GuildID())
	call := discord.MessageCreate{Content: fmt.Sprint(e.User().Mention(), " needs a moderator.")}
	if _, err := r.client.CreateMessage(config.Channel.ID, call, rest.WithCtx(ctx)); err != nil {
		return err
	}
	return e.Say(ctx, framework.Escape(config.Thanks))
}
