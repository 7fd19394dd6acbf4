package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func shownPresence(b *bottest.Bot) string {
	presence := b.Discord.Presence()
	for _, activity := range presence.Activities {
		presence.Status += " " + activity.Name
	}
	return presence.Status
}

func TestAPresenceSetOnAnyReplicaIsShownAndOutlastsARestart(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		var presence *framework.Presence // the last replica's, which holds no shard
		config.Options = fx.Populate(&presence)
		b := config.New(t, pluginOf())
		must(t, presence.Set(t.Context(), gateway.WithPlayingActivity("chess"), gateway.WithOnlineStatus(discord.OnlineStatusIdle)))
		b.Settle()
		equal(t, "the presence", shownPresence(b), "idle chess")

		for want, option := range map[string]gateway.PresenceOpt{
			"needs a name": gateway.WithPlayingActivity(" "), "is none of": gateway.WithOnlineStatus("away"),
			"the limit is": gateway.WithCustomActivity(strings.Repeat("é", 2000)),
		} {
			if err := presence.Set(t.Context(), option); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Set = %v, want a mention of %q", err, want)
			}
		}
		b.Restart()
		equal(t, "the presence after a restart", shownPresence(b), "idle chess")
		must(t, presence.Set(t.Context()))
		b.Settle()
		equal(t, "the presence once cleared", shownPresence(b), "online")
	})
}

func TestAPresenceCanBeSetAtStart(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, framework.Plugin{Name: "status", Options: fx.Invoke(showHelp)})
		equal(t, "the presence", shownPresence(b), "online /help")
	})
}

func TestMembersComeInChunks(t *testing.T) {
	t.Parallel()
	var g *framework.Gateway
	b := bottest.Config{Options: fx.Populate(&g)}.New(t, framework.Plugin{Name: "census", Intents: gateway.IntentGuildMembers})
	users := []snowflake.ID{1} // who is no member
	for i := range 1100 {
		user := b.Discord.AddUser(emulator.User{Username: fmt.Sprint("user", i)})
		must(t, b.Discord.AddMember(b.GuildID, user.ID))
		users = append(users, snowflake.ID(user.ID))
	}
	all, err := g.Members(t.Context(), snowflake.ID(b.GuildID))
	must(t, err)
	equal(t, "members", len(all), len(b.Discord.Members(b.GuildID)))
	some, err := g.MembersByID(t.Context(), snowflake.ID(b.GuildID), users[:251]...)
	must(t, err)
	equal(t, "members by ID", len(some), 250)
	equal(t, "the first one's name", some[0].User.Username, "user0")
}

func TestVoiceGivesAnAudioLibraryItsTwoEventsInOrder(t *testing.T) {
	t.Parallel()
	var g *framework.Gateway
	heard := make(chan string, 10)
	p := pluginOf(
		framework.On(func(_ context.Context, e gateway.EventVoiceStateUpdate) error {
			heard <- fmt.Sprint("state ", e.ChannelID, " ", e.SessionID != "", " ", e.SelfDeaf)
			return nil
		}),
		framework.On(func(_ context.Context, e gateway.EventVoiceServerUpdate) error {
			heard <- fmt.Sprint("server ", e.Token != "" && e.Endpoint != nil)
			return nil
		}),
	)
	p.Intents = gateway.IntentGuildVoiceStates
	b := bottest.Config{Options: fx.Populate(&g)}.New(t, p)
	for _, name := range []string{"lounge", "studio"} {
		channel, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: name, Type: emulator.ChannelVoice})
		must(t, err)
		must(t, g.UpdateVoice(t.Context(), snowflake.ID(b.GuildID), new(snowflake.ID(channel.ID)), false, true))
		equal(t, "the first event", <-heard, fmt.Sprint("state ", channel.ID, " true true"))
		equal(t, "the second event", <-heard, "server true")
	}
	must(t, g.UpdateVoice(t.Context(), snowflake.ID(b.GuildID), nil, false, false))
	equal(t, "users in voice", len(b.Discord.VoiceStates(b.GuildID)), 0)
}

func TestABotOnHTTPAloneHasNoGatewayToSpeakTo(t *testing.T) {
	t.Parallel()
	var g *framework.Gateway
	b := bottest.Config{HTTP: true, Options: fx.Populate(&g)}.New(t, pluginOf())
	if _, err := g.Latency(t.Context(), snowflake.ID(b.GuildID)); !errors.Is(err, framework.ErrNoGateway) {
		t.Errorf("Latency = %v", err)
	}
}
