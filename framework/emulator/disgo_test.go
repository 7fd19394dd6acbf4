package emulator_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// disgo is the fussiest client: it drops the connection over any payload that it cannot decode.
func TestDisgoReadsEveryEvent(t *testing.T) {
	f := start(t)
	client := rest.New(rest.NewClient(f.Token(), rest.WithURL(f.URL())))
	events := make(chan gateway.EventType, 100)
	g := gateway.New(f.Token(), func(_ gateway.Gateway, name gateway.EventType, _ int, _ gateway.EventData) { events <- name },
		gateway.WithURL(must(client.GetGatewayBot()).URL), gateway.WithIntents(gateway.IntentsAll),
		gateway.WithLogger(slog.New(slog.NewTextHandler(t.Output(), nil))))
	f.ok(g.Open(f.ctx))
	defer g.Close(context.Background())
	f.equal(f.Sessions()[0].Compression, "zstd-stream")

	role := f.role(emulator.Role{Name: "Red"})
	bob := f.member("bob", role)
	thread := must(f.AddChannel(f.guild, emulator.Channel{Name: "t", Type: emulator.ChannelThread, ParentID: f.general}))
	emoji := must(f.AddEmoji(f.guild, emulator.Emoji{Name: "blob"}))
	m := emulator.ID(must(client.CreateMessage(snowflake.ID(f.general), discord.MessageCreate{Content: "x"}.
		AddActionRow(discord.NewPrimaryButton("Go", "a")).AddActionRow(discord.NewChannelSelectMenu("b", "Where?")))).ID)
	must(f.client.Click(m, "a"))
	must(f.client.Select(m, "b", thread.ID.String()))
	f.ping()
	must(f.As(bob.ID, thread.ID).Slash("ping", nil))
	must(f.As(bob.ID, must(f.OpenDM(bob.ID)).ID).Slash("ping", nil))
	f.ok(f.client.React(m, emoji.String()))
	f.ok(f.client.Unreact(m, emoji.String()))
	f.ok(f.ClearReactions(m, ""))
	f.ok(f.RevokeRole(f.guild, bob.ID, role))
	f.ok(f.Ban(f.guild, bob.ID, ""))
	f.ok(f.DeleteMessages(m))
	f.ok(f.DeleteChannel(f.general))
	f.ok(f.RemoveMember(f.guild, f.Bot().ID))

	count := 0
	for name := gateway.EventType(""); name != gateway.EventTypeGuildDelete; {
		select {
		case name = <-events:
			if name != gateway.EventTypeHeartbeatAck {
				count++
			}
		case <-f.ctx.Done():
			t.Fatal("disgo stopped after", count, "events")
		}
	}
	f.equal(count, 22)
	f.equal(f.Sessions()[0].Resumes, 0)
}
