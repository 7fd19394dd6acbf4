package emulator_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestOnlyANewMessageNotifies(t *testing.T) {
	f := start(t)
	ping := `{"content":"<@` + f.ann.ID.String() + `>"}`
	f.equal(f.message(f.post(ping)).Notified, emulator.Notified{Users: []emulator.ID{f.ann.ID}})

	edited := f.post(`{"content":"soon"}`)
	f.call("PATCH $c/messages/%s %s", edited, ping).ok("mentions.#", 1)
	f.equal(f.message(edited).Pings(), false)

	i := f.ping()
	f.respond(i, `{"type":5}`).ok()
	f.equal(f.message(f.call("POST "+webhook(i)+" %s", ping).ok().id("id")).Pings(), false)
	f.equal(f.message(f.call("POST "+webhook(i)+" %s", ping).ok().id("id")).Pings(), true)
}

func TestAPrivateReplyArrivesLikeADirectMessage(t *testing.T) {
	f := start(t)
	i := f.ping()
	guilds, direct := f.listen(emulator.IntentMessages), f.listen(emulator.IntentDMMessages)
	f.respond(i, `{"type":4,"data":{"content":"@everyone <@`+f.Owner().ID.String()+`>","flags":64}}`).ok()
	f.heard(guilds, "")
	f.heard(direct, "MESSAGE_CREATE", "channel_id", f.general, "guild_id", "<absent>", "member", "<absent>")
	f.equal(i.Messages()[0].Pings(), false)
}
