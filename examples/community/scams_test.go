package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestScamsGoUnlessAModeratorWritesThem(t *testing.T) {
	b := start(t)
	log, ann, mod := b.Channel("log"), b.User("ann"), b.User("mod", discord.PermissionManageMessages)
	b.Set("scams", options{"phrases": []string{"Free Nitro"}, "log": log})
	want(t, "a scam stays", ann.Post("FREE  nitro "+loud).Exists(), false)
	b.LastMessage(log.ID).WantContains("Scam by <@"+ann.String()+">", quiet).WantNotified()

	edited := ann.Post("Is nitro free?")
	want(t, "a question stays", edited.Exists(), true)
	ann.Edit(edited, "free nitro")
	want(t, "it stays once it is a scam", edited.Exists(), false)

	warning := mod.Post("There is no free nitro.")
	want(t, "a moderator's warning stays", warning.Exists(), true)
	want(t, "the owner's stays", b.Owner().Post("No free nitro!").Exists(), true)
	want(t, "one in a private thread stays", mod.In(mod.StartPrivateThread("staff").ID).Post("free nitro again").Exists(), true)
	want(t, "a member's forward stays", ann.Forward(warning).Exists(), false)
}

func TestARaidTakesFewRequests(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		const raiders, each = 50, 6
		log := b.Channel("log")
		b.Set("scams", options{"phrases": []string{"free nitro"}, "log": log})
		var raid []*bottest.User
		for i := range raiders {
			raid = append(raid, b.Stranger(fmt.Sprint("raider", i)).NoWait())
			raid[i].Join()
		}
		b.Settle()
		// Discord answers no deletion until every scam has been reported: the blocker must not wait for it.
		const bulk = "POST /channels/{channel}/messages/bulk-delete"
		holds := []*emulator.Injection{b.Inject(emulator.Fault{Route: bulk, Hold: true}), b.Inject(emulator.Fault{Route: emulator.RouteDeleteMessage, Hold: true})}
		for i := range raiders * each {
			raid[i%raiders].Post("free nitro")
		}
		must(t, b.Discord.Wait(t.Context(), func() bool { return strings.Count(read(b, log.ID), "Scam by") == raiders*each }))
		for _, hold := range holds {
			hold.Remove()
		}
		b.Settle()
		want(t, "scams left", len(b.Messages(b.ChannelID)), 0)
		want(t, "members fetched", b.Discord.RequestCount(emulator.RouteGetMember), 0)
		if requests := b.Discord.RequestCount(bulk) + b.Discord.RequestCount(emulator.RouteDeleteMessage); requests > 4 {
			t.Errorf("%d scams took %d requests", raiders*each, requests)
		}
	})
}
