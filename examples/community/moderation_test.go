package main

import (
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestWarningsAreSentAndPaged(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		mod, ann := b.User("mod", moderating), b.User("ann")
		mod.Slash("history", options{"user": ann}).WantText("There is nothing to show.")
		mod.Slash("warn", options{"member": b.Owner(), "reason": "no"}).WantContains("don't rank above")
		mod.Slash("warn", options{"member": ann, "reason": loud}).WantPrivate().WantText("<@" + ann.String() + "> was warned.")
		want(t, "the DM", read(b, ann.InDM().Client().ChannelID), "In Test you were warned: "+quiet)

		ann.CloseDMs()
		for range 5 {
			mod.Slash("warn", options{"member": ann, "reason": strings.Repeat("*", 300)}).WantContains("could not send")
		}
		page := mod.Slash("history", options{"user": ann}).WantPrivate()
		want(t, "cases on the first page", len(page.Now().Embeds), 5)
		b.Restart()
		mod.Click(page, "Next").WantContains("warned by <@" + mod.String() + ">: " + quiet)
	})
}
