package framework_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestOneMembersEventsStayInOrderAndHoldUpNobodyElse(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var heard string
	hear := func(what string) error {
		mu.Lock()
		defer mu.Unlock()
		heard += what
		return nil
	}
	bobWasHeard := make(chan none)
	p := pluginOf(
		framework.On(func(_ context.Context, e gateway.EventMessageReactionAdd) error {
			if e.Member.User.Username == "bob" {
				close(bobWasHeard)
				panic("bob")
			}
			<-bobWasHeard
			return hear("+")
		}),
		framework.On(func(context.Context, gateway.EventMessageReactionRemove) error { return hear("-") }),
	)
	p.Intents = gateway.IntentGuildMessageReactions
	b := bottest.New(t, p)
	ann, bob := b.User("ann"), b.User("bob")
	post := ann.Post("hello")
	for range 50 {
		ann.NoWait().React(post, "👍")
		ann.NoWait().Unreact(post, "👍")
	}
	bob.React(post, "👍")
	b.WantError("panic: bob")
	equal(t, "ann's events", heard, strings.Repeat("+-", 50))
}

func TestAListenerThatHangsDoesNotHoldUpTheNextEvent(t *testing.T) {
	t.Parallel()
	var heard atomic.Bool
	p := pluginOf(
		framework.On(func(context.Context, gateway.EventMessageReactionAdd) error { <-t.Context().Done(); return nil }).Timeout(time.Millisecond),
		framework.On(func(context.Context, gateway.EventMessageReactionRemove) error { heard.Store(true); return nil }),
	)
	p.Intents = gateway.IntentGuildMessageReactions
	b := bottest.New(t, p)
	ann := b.User("ann")
	post := ann.Post("hello")
	ann.NoWait().React(post, "👍")
	ann.Unreact(post, "👍")
	b.WantError("time")
	equal(t, "the next event was heard", heard.Load(), true)
}

func TestAListenersContextEndsWithItsTimeOrItsReturn(t *testing.T) {
	t.Parallel()
	var unread context.Context
	p := pluginOf(
		framework.On(func(ctx context.Context, _ gateway.EventMessageReactionAdd) error { unread = ctx; return nil }),
		framework.On(func(ctx context.Context, _ gateway.EventMessageReactionRemove) error { <-ctx.Done(); return ctx.Err() }).Timeout(time.Millisecond),
	)
	p.Intents = gateway.IntentGuildMessageReactions
	b := bottest.New(t, p)
	ann := b.User("ann")
	post := ann.Post("hello")
	ann.React(post, "👍")
	ann.Unreact(post, "👍")
	b.WantError("deadline exceeded")
	equal(t, "the context of a listener that has returned", unread.Err(), context.Canceled)
}

func TestAnEventThatDisgoCannotDecodeCostsNoOther(t *testing.T) {
	t.Parallel()
	var heard atomic.Int32
	p := pluginOf(framework.On(func(context.Context, gateway.EventChannelCreate) error { heard.Add(1); return nil }))
	p.Intents = gateway.IntentGuilds
	b := bottest.New(t, p)
	must(t, b.Discord.Dispatch(b.GuildID, "CHANNEL_CREATE", []byte(`{"id":"5","type":999}`)))
	must(t, b.Discord.Dispatch(b.GuildID, "INTERACTION_CREATE", []byte(`{"id":"6","token":"t","type":6,"data":[]}`)))
	b.Channel("new")
	equal(t, "events heard", heard.Load(), 1)
}

func TestASwitchedOffPluginSaysSoAndComesBack(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		var heard, tidied atomic.Int32
		p := plugin(func(ids generator) routes {
			return routes{
				command("post", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "A")) }),
				framework.Button(echoNote),
				framework.On(func(context.Context, gateway.EventChannelCreate) error { heard.Add(1); return nil }),
				framework.On(func(context.Context, gateway.EventChannelCreate) error { tidied.Add(1); return nil }).WhileOff(),
			}
		})
		p.Intents = gateway.IntentGuilds
		var system *framework.CommandSystem
		config.Options = fx.Populate(&system)
		b := config.New(t, p, framework.Plugin{Name: "vital", Essential: true})
		ann := b.User("ann")
		post := ann.Slash("post")

		guild := snowflake.ID(b.GuildID)
		must(t, system.SetEnabled(t.Context(), guild, "test", false))
		equal(t, "an essential plugin is switched", system.SetEnabled(t.Context(), guild, "vital", false) == nil, false)
		b.Settle()
		for range 3 {
			ann.Click(post, "A").WantPrivate().WantText("The test plugin is switched off in this server.")
		}
		b.Restart()
		ann.Slash("post").WantContains("switched off")
		ann.InDM().Slash("post").WantText("Buttons")
		b.Channel("new")
		equal(t, "events heard and tidied after", [2]int32{heard.Load(), tidied.Load()}, [2]int32{0, 1})

		must(t, system.SetEnabled(t.Context(), guild, "test", true))
		b.Settle()
		for range 3 {
			ann.Click(post, "A").WantText("A")
		}
	})
}
