package main

import (
	"net/http"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
)

func wantPosts(t *testing.T, b *bottest.Bot, want int) {
	t.Helper()
	if got := len(b.Discord.Messages(0, b.ChannelID)); got != want {
		t.Fatalf("the channel has %d messages, want %d", got, want)
	}
}

func TestAReminderSurvivesARestartAndPingsOnlyItsUser(t *testing.T) {
	b := bottest.New(t, jobs.Plugin, plugin)
	ann, bob := b.User("ann"), b.User("bob")
	ann.Slash("remind", bottest.Options{"in": "2d", "text": "call <@" + bob.String() + "> @everyone"}).WantPrivate()
	ann.Click(ann.Slash("remind", bottest.Options{"in": "1h", "text": "never mind"}), "Cancel").WantText("Cancelled.")
	ann.Slash("remind", bottest.Options{"in": "0s", "text": "now"}).WantContains("in the future")
	b.Restart()
	b.Skip(47 * time.Hour)
	wantPosts(t, b, 0)
	b.Skip(time.Hour)
	wantPosts(t, b, 1)
	if m := b.LastMessage(b.ChannelID).WantContains("Reminder: call").Now(); len(m.Mentions) != 1 || m.Mentions[0].ID != ann.ID || m.MentionEveryone {
		t.Errorf("the reminder pings %v, and everyone: %v", m.Mentions, m.MentionEveryone)
	}
}

func TestAFailedReminderIsTriedAgain(t *testing.T) {
	b := bottest.New(t, jobs.Plugin, plugin)
	b.User("ann").Slash("remind", bottest.Options{"in": "1h", "text": "stretch"})
	b.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: http.StatusForbidden, Code: 50013})
	b.Skip(time.Hour)
	b.WantError("50013")
	b.Skip(time.Minute)
	wantPosts(t, b, 1)
}

func TestAReminderInDirectMessages(t *testing.T) {
	b := bottest.New(t, jobs.Plugin, plugin)
	asked := b.User("ann").InDM().Slash("remind", bottest.Options{"in": "1h", "text": "stretch"}).WantContains("I'll remind you")
	b.Skip(time.Hour)
	b.LastMessage(asked.Now().ChannelID).WantContains("Reminder: stretch")
}
