package main

import (
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAStarredMessageIsQuotedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		board, ann, bob, cy := b.Channel("quotes"), b.User("__ann__"), b.User("bob"), b.User("cy")
		b.Set("quotes", options{"board": board, "needed": 2})
		m := ann.Post(loud)
		ann.React(m, star)
		bob.React(m, "👍")
		want(t, "quotes with one star", len(b.Messages(board.ID)), 0)
		bob.NoWait().React(m, star)
		cy.React(m, star)
		b.Skip(time.Hour) // by which Discord has forgotten the nonce
		b.Restart()
		b.Owner().React(m, star)
		want(t, "quotes", len(b.Messages(board.ID)), 1)
		b.LastMessage(board.ID).WantContains(`**\_\_ann\_\_**`, "> "+quiet, m.ID().String()).WantNotified()
	})
}

func TestOnlyWhatTheBoardsReadersCanSeeIsQuoted(t *testing.T) {
	b := start(t)
	board, owner := b.Channel("quotes"), b.Owner()
	b.Set("quotes", options{"board": board, "needed": 1})
	staff := b.AddChannel(emulator.Channel{Name: "staff", Overwrites: []emulator.Overwrite{
		{ID: b.GuildID, Deny: emulator.ViewChannel}, {ID: b.Discord.Bot().ID, Allow: emulator.ViewChannel},
	}})
	owner.React(owner.In(staff.ID).Post("a secret"), star)
	owner.React(owner.In(owner.StartPrivateThread("plans").ID).Post("another"), star)
	adult := owner.In(b.AddChannel(emulator.Channel{Name: "adult", NSFW: true}).ID)
	restricted := adult.Post("not for all ages")
	owner.React(restricted, star)
	owner.React(owner.In(adult.StartThread(restricted, "more").ID).Post("nor is this"), star)
	want(t, "quotes of secrets", len(b.Messages(board.ID)), 0)

	owner.React(owner.Post(strings.Repeat("*\n", 999)+"*"), star)
	b.LastMessage(board.ID).WantContains("…")
}
