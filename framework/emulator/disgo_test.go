package emulator_test

import (
	"encoding/json"
	"fmt"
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
	// Its gateway client has data races of its own, so only its decoder is used.
	socket := f.dial("").identify(fmt.Sprintf(`"intents":%d`, gateway.IntentsAll))
	decode := func() gateway.EventType {
		var message gateway.Message
		f.ok(json.Unmarshal(socket.next(), &message))
		if _, unknown := message.D.(gateway.EventUnknown); unknown {
			t.Errorf("disgo does not know %s", message.T)
		}
		return message.T
	}
	f.equal(decode(), gateway.EventTypeReady)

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

	count := 1
	for decode() != gateway.EventTypeGuildDelete {
		count++
	}
	f.equal(count, 20)
}

// checkWithDisgo leaves out interactions, which tests forge.
func (f *fixture) checkWithDisgo(name string, data []byte) {
	if _, err := gateway.UnmarshalEventData(data, gateway.EventType(name)); err != nil && name != "INTERACTION_CREATE" {
		f.t.Errorf("disgo cannot read %s: %v\n%s", name, err, data)
	}
}
