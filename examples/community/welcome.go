package main

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

var welcomePlugin = framework.Plugin{
	Name: "welcome", Description: "Greets new members.", Requires: []string{"publisher"},
	Commands: []any{newWelcome}, ServerSettings: framework.ServerSettingsOf[welcomeSettings](), Intents: gateway.IntentGuildMembers,
}

type welcomeSettings struct {
	Channel framework.ChannelRef `desc:"Where to greet" channels:"text" bot:"post"`
}

type welcome struct {
	publisher *publisher.Publisher
	settings  framework.ServerSettings[welcomeSettings]
}

func newWelcome(p *publisher.Publisher, s framework.ServerSettings[welcomeSettings]) *welcome {
	return &welcome{p, s}
}

func (w *welcome) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.OnChange(w.greet).OrderBy(framework.PerGuild)}
}

// greet takes the count that came with the join. The state's may already include later ones.
func (w *welcome) greet(ctx context.Context, e gateway.EventGuildMemberAdd, before *int) error {
	channel := w.settings.Get(e.GuildID).Channel
	if !channel.IsSet() || e.User.Bot {
		return nil
	}
	text := "Welcome, **" + framework.Escape(e.EffectiveName()) + "**!"
	if before != nil {
		text += fmt.Sprintf(" You are member %d.", *before+1)
	}
	return w.publisher.Post(ctx, channel.ID, publisher.Text(text))
}
