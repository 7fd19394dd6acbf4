package publisher_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const routeListMessages = "GET /channels/{channel}/messages"

func TestPassingFaultsNeitherLoseNorRepeat(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		var want []string
		for i, fault := range []emulator.Fault{
			{Status: http.StatusTooManyRequests, RetryAfter: 10 * time.Millisecond},
			{Status: http.StatusTooManyRequests, RetryAfter: 10 * time.Millisecond, Global: true},
			{Status: http.StatusInternalServerError},
			{Status: http.StatusBadGateway, Applied: true},
			{Drop: true},
			{Drop: true, Applied: true},
		} {
			fault.Route, fault.Times = emulator.RouteCreateMessage, 1
			injection := f.Inject(fault)
			lines := []string{fmt.Sprint(i, "a"), fmt.Sprint(i, "b")}
			f.publish("s", lines[0])
			struck(t, injection)
			f.publish("s", lines[1])
			f.Settle()
			want = append(want, lines...)
		}
		f.want(f.a, want...)
	})
}

func TestAnOutageIsReportedAndOutlasted(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		outage := f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: http.StatusServiceUnavailable, Applied: true})
		f.together(texts("one")...)
		f.wantFailing(f.a, publisher.Unreachable, 1)
		f.publish("s", "two")
		outage.Remove()
		f.Skip(5 * time.Second)
		f.want(f.a, "one", "two")
		f.wantDrained()
	})
}

// interrupt stops the bot while it sends the entry, which Discord has taken or will never see.
func (f *fixture) interrupt(entry publisher.Entry, arrived bool) {
	f.t.Helper()
	held := f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Hold: true, Drop: true, Applied: arrived})
	must(f.t, f.p.Publish(f.t.Context(), testLog, "s", entry))
	struck(f.t, held)
	f.Stop()
	held.Remove()
}

func TestAfterALongOutageTheChannelIsRead(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		entries := []publisher.Entry{
			publisher.Text("  the same again \n"), publisher.Text(strings.Repeat("x", 3000)),
			publisher.Embed(discord.Embed{Title: " t ", Fields: []discord.EmbedField{{Name: "n", Value: "v"}}}),
		}
		ann, want := f.User("ann").In(f.a).Client(), 0
		for i, entry := range entries {
			for _, arrived := range []bool{true, false} {
				f.together(entry) // an identical message, which must not be taken for the next
				for range 120 * (1 - min(i, 1)) {
					_, err := ann.Post("the same again")
					must(t, err)
				}
				f.interrupt(entry, arrived)
				f.Discord.Skip(emulator.NonceWindow + time.Second)
				f.Start()
				if want += 2; len(f.messages(f.a)) != want {
					t.Fatalf("entry %d, arrived %v: the channel has %d messages, want %d", i, arrived, len(f.messages(f.a)), want)
				}
				f.wantDrained()
			}
		}
	})
}

func TestAfterAShortOutageTheNonceIsEnough(t *testing.T) {
	t.Parallel()
	frozen := time.Now()
	f := start(t, bottest.Config{Discord: emulator.Config{Now: func() time.Time { return frozen }}})
	f.interrupt(publisher.Text("once"), true)
	f.Start()
	f.want(f.a, "once")
	f.wantDrained()
	if reads := f.Discord.RequestCount(routeListMessages); reads != 0 {
		t.Errorf("the channel was read %d times", reads)
	}
}

func TestAnUnreadableChannelIsNotTakenForAnEmptyOne(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		f.deny(f.a, emulator.ReadMessageHistory)
		f.interrupt(publisher.Text("never arrived"), false)
		f.Discord.Skip(time.Hour)
		f.Start() // the channel's last message is older, which settles it
		f.wantDrained()

		f.interrupt(publisher.Text("arrived"), true)
		f.Discord.Skip(time.Hour)
		f.Start()
		f.wantFailing(f.a, publisher.Unreadable, 1)
		f.deny(f.a, 0)
		f.Skip(time.Minute)
		f.want(f.a, "never arrived", "arrived")
		f.wantDrained()
	})
}

func TestADeletedMessageDoesNotLookLikeAnUnreadableChannel(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	f.Delete(f.User("ann").In(f.a).Post("gone"))
	f.interrupt(publisher.Text("entry"), false)
	f.Discord.Skip(time.Hour)
	f.Start()
	f.want(f.a, "entry")
}

func TestAMessageThatGotInIsNotRepeatedInTheNewChannel(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		held := f.hold(f.a, true)
		f.publish("s", "one")
		struck(t, held)
		f.deny(f.a, emulator.SendMessages)
		f.publish("s", "two")
		f.use(f.b)
		held.Remove()
		f.Settle()
		f.want(f.a, "one")
		f.want(f.b, "two")
	})
}

func TestAStreamFinishesInItsOldChannelFirst(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		held := f.hold(f.a, false)
		f.publish("moves", "1")
		struck(t, held)
		f.publish("moves", "2")
		f.use(f.b)
		f.publish("moves", "3")
		f.publish("new", "not held back")
		awaitLines(t, f.Discord, 1, f.b)
		f.use(f.a)
		f.publish("moves", "4")
		held.Remove()
		f.Settle()
		equal(t, linesOf(f.messages(f.a, f.b)), []string{"not held back", "1", "2", "3", "4"})
		f.want(f.a, "1", "2", "4")
	})
}

func TestAForbiddenChannelHoldsBackOnlyItsOwnStreams(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		f.use(f.a, f.b)
		f.deny(f.a, emulator.ViewChannel)
		f.publish(f.streamIn(f.a, f.b), "one", "two")
		f.publish(f.streamIn(f.b, f.a), "free")
		f.Settle()
		f.want(f.b, "free")
		f.wantFailing(f.a, publisher.Forbidden, 2)
		if n := strings.Count(f.Log(), "is not taking messages"); n != 1 {
			t.Errorf("the problem was logged %d times", n)
		}

		f.Skip(24 * time.Hour)
		before := f.Discord.RequestCount(emulator.RouteCreateMessage)
		f.publish(f.streamIn(f.a, f.b), "three")
		f.Restart()
		f.Skip(5 * time.Minute)
		if tries := f.Discord.RequestCount(emulator.RouteCreateMessage) - before; tries != 0 {
			t.Errorf("a channel that has been blocked for a day was tried %d times in five minutes", tries)
		}
		f.deny(f.a, 0)
		f.Skip(5 * time.Minute)
		f.want(f.a, "one", "two", "three")
		f.wantDrained()
	})
}

func TestADeletedChannelIsReplaced(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		c := f.Channel("c").ID
		must(t, f.Discord.DeleteChannel(f.a))
		inB, inC := f.streamIn(f.b, c), f.streamIn(c, f.b)
		f.publish(inB, "b1")
		f.publish(inC, "c1")
		f.Skip(time.Hour)
		f.wantFailing(f.a, publisher.Deleted, 2)
		f.use(f.b, c)
		f.publish(inB, "b2")
		f.publish(inC, "c2")
		f.Settle()
		f.want(f.b, "b1", "b2")
		f.want(c, "c1", "c2")
		f.wantDrained()
	})
}

func TestABadEntryIsSetAsideAlone(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		var entries []publisher.Entry
		var want []string
		for i := range 10 {
			embed := discord.Embed{Title: fmt.Sprint("embed ", i)}
			switch i {
			case 3:
				embed.URL = "not a URL" // which only Discord notices
			case 7:
				embed.Color = -1 // which the REST client does
			default:
				want = append(want, embed.Title)
			}
			entries = append(entries, publisher.Embed(embed))
		}
		f.together(entries...)
		f.WantViolation("URL")
		f.want(f.a, want...)
		f.wantDrained()
		aside, err := f.p.SetAside(t.Context(), testLog, 10)
		must(t, err)
		if len(aside) != 2 || f.status().SetAside != 2 || aside[0].Stream != "s" ||
			!strings.Contains(aside[0].Body, "embed 7") || !strings.Contains(aside[0].Reason, "color") ||
			!strings.Contains(aside[1].Body, "embed 3") || !strings.Contains(aside[1].Reason, "url") {
			t.Errorf("set aside: %+v", aside)
		}
	})
}

func TestRefusalsAreBlamedOnTheEntryOrTheChannel(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	for _, c := range []struct {
		status, code int
		setAside     bool
	}{
		{400, 200000, true}, {403, 200000, true}, {413, 40005, true}, {400, 50006, true},
		{400, 50083, false}, {400, 50008, false}, {403, 160005, false},
		{400, 40004, false}, {400, 40058, false}, {400, 0, false}, {400, 999999, false},
	} {
		must(t, f.p.Discard(t.Context(), testLog))
		f.use(f.Channel("next").ID)
		fault := f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: c.status, Code: c.code})
		f.together(texts("x")...)
		status := f.status()
		blocked := slices.ContainsFunc(status.Failing, func(c publisher.FailingChannel) bool { return c.Problem == publisher.Forbidden })
		if (status.SetAside == 1) != c.setAside || blocked == c.setAside {
			t.Errorf("after %+v the status is %+v", c, status)
		}
		must(t, f.p.Discard(t.Context(), testLog))
		fault.Remove()
	}
}

func TestAMessageThatGotInIsNotRepeatedWhenItsRetryIsRefused(t *testing.T) {
	t.Parallel()
	for _, denied := range []emulator.Permissions{0, emulator.ReadMessageHistory} {
		f := start(t, bottest.Config{})
		f.deny(f.a, denied)
		f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Drop: true, Applied: true})
		f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: http.StatusBadRequest, Code: 200000})
		f.together(texts("one", "two")...)
		f.deny(f.a, 0)
		f.Skip(5 * time.Second)
		f.want(f.a, "one", "two")
		f.wantDrained()
	}
}
