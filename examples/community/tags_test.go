package main

import (
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestATagIsCreatedInChatAndShownBothWays(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		const text = "Use `gofmt`, @everyone"
		ann, bob := b.User("ann"), b.User("bob")
		ann.Slash("tag create", options{"name": "Don’t ask"}).WantText("What should **don't ask** say?")
		bob.Post("not mine to say").WantNoAnswer()
		b.Restart()
		ann.Post("", emulator.File{Name: "a.txt", Data: []byte("a")}).Answer().WantContains("Try again")
		ann.Post(text).Answer().WantText("Created **don't ask**.")

		bob.Post("!tag DON'T ask").Answer().WantText(text).WantNotified()
		bob.Slash("tag show", options{"name": "don't ask"}).WantText(text).WantNotified()
		want(t, "suggestions", len(bob.Autocomplete("tag show", "name", options{"name": "Do"})), 1)
		want(t, "suggestions for %", len(bob.Autocomplete("tag show", "name", options{"name": "%"})), 0)
		bob.Post("!tag " + loud).Answer().WantText("There is no tag **" + quiet + "**.").WantNotified()

		bob.Post("!tag create don't ask").Answer().WantContains("already")
		bob.Post("!tag delete don't ask").Answer().WantContains("that you may delete")
		ann.Post("!tag delete don't ask").Answer().WantContains("Deleted")
		bob.Post("!tag don't ask").Answer().WantContains("There is no tag")
	})
}

func TestAQuestionForATagIsRacedOrLeft(t *testing.T) {
	b := start(t)
	ann, bob := b.User("ann"), b.User("bob")
	ann.Post("!tag create faq")
	bob.Post("!tag create faq")
	ann.Post("mine")
	bob.Post("no, mine").Answer().WantContains("Someone else")
	b.Owner().Post("!tag delete faq").Answer().WantContains("Deleted")

	ann.Post("!tag create later")
	b.Skip(5 * time.Minute)
	b.LastMessage(b.ChannelID).WantText("No text came for **later**.")
}
