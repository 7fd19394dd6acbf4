package framework_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// neighbour is a second plugin's command, which needs a type of its own.
type neighbour routes

func (n neighbour) Setup(generator) routes { return n }

func neighbourOf(intents gateway.Intents, all ...framework.Route) framework.Plugin {
	return framework.Plugin{Name: "neighbour", Intents: intents, Commands: []any{func() neighbour { return all }}}
}

func listenerOf(intents gateway.Intents, all ...framework.Route) framework.Plugin {
	p := pluginOf(all...)
	p.Intents = intents
	return p
}

// hearing collects what listeners hear.
type hearing struct {
	mu    sync.Mutex
	lines []string
}

func (h *hearing) add(line string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = append(h.lines, line)
	return nil
}

func (h *hearing) String() string { return strings.Join(slices.Sorted(slices.Values(h.lines)), ", ") }

func TestAMessageComesWithItsWholeMember(t *testing.T) {
	t.Parallel()
	var heard hearing
	b := bottest.New(t, listenerOf(gateway.IntentGuildMessages, framework.On(func(_ context.Context, e gateway.EventMessageCreate) error {
		return heard.add(e.Member.User.Username + " " + e.Member.GuildID.String())
	})))
	b.User("ann").Post("hello")
	equal(t, "the member", heard.String(), "ann "+b.GuildID.String())
}

func TestAPluginHearsOnlyWhatItsOwnIntentsCover(t *testing.T) {
	t.Parallel()
	listen := func(h *hearing) routes {
		return routes{
			framework.On(func(_ context.Context, e gateway.EventMessageCreate) error { return h.add(e.Content) }),
			framework.On(func(_ context.Context, e gateway.EventGuildMemberUpdate) error { return h.add("@" + *e.Nick) }),
		}
	}
	var inGuilds, inDMs hearing
	b := bottest.New(t,
		listenerOf(gateway.IntentGuildMessages|gateway.IntentMessageContent, append(listen(&inGuilds), saying("secret", "private").Ephemeral())...),
		neighbourOf(gateway.IntentDirectMessages|gateway.IntentGuildMembers, listen(&inDMs)...))
	ann := b.User("ann")
	ann.Post("public")
	ann.InDM().Post("direct")
	ann.Slash("secret")
	for id, nick := range map[emulator.ID]string{ann.ID: "annie", b.Discord.Bot().ID: "botty"} {
		must(t, b.Discord.UpdateMember(b.GuildID, id, func(m *emulator.Member) { m.Nick = nick }))
	}
	b.Settle()
	equal(t, "heard in guilds", inGuilds.String(), "@botty, public")
	equal(t, "heard in DMs and of members", inDMs.String(), "@annie, @botty, direct, private")
}

type renamedEvent struct{ gateway.EventMessageCreate }

func TestAListenerThatCouldNeverFireStopsTheStart(t *testing.T) {
	t.Parallel()
	for want, route := range map[string]framework.Route{
		`"RENAMED_EVENT" is not an event`:   framework.On(func(context.Context, renamedEvent) error { return nil }),
		`"MESSAGE_CREATED" is not an event`: framework.OnEvent("MESSAGE_CREATED", func(context.Context, none) error { return nil }),
		"is a *discord.Message, not a *int": framework.OnChange(func(context.Context, gateway.EventMessageDelete, *int) error { return nil }),
		"replaces nothing":                  framework.OnChange(func(context.Context, gateway.EventMessageCreate, *int) error { return nil }),
		"Unordered apply only to listeners": saying("a", "b").Unordered(),
	} {
		if err := (bottest.Config{}).StartError(t, listenerOf(gateway.IntentGuildMessages, route)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAListenerChoosesItsOrder(t *testing.T) {
	t.Parallel()
	type post struct{ Content string }
	for name, c := range map[string]struct {
		order  func(framework.Route) framework.Route
		second string
	}{
		"per user":  {func(r framework.Route) framework.Route { return r.OrderBy(framework.PerUser) }, "bob"},
		"unordered": {framework.Route.Unordered, "ann"},
	} {
		t.Run(name, func(t *testing.T) {
			overtaken := make(chan none)
			b := bottest.New(t, listenerOf(gateway.IntentGuildMessages|gateway.IntentMessageContent,
				c.order(framework.OnEvent(gateway.EventTypeMessageCreate, func(ctx context.Context, p post) error {
					if p.Content == "second" {
						close(overtaken)
					}
					select {
					case <-overtaken:
						return nil
					case <-ctx.Done():
						return fmt.Errorf("the second message waited behind the first: %w", ctx.Err())
					}
				}))))
			users := map[string]*bottest.User{"ann": b.User("ann"), "bob": b.User("bob")}
			users["ann"].NoWait().Post("first")
			users[c.second].Post("second")
			<-overtaken
		})
	}
}

func TestAStalledPluginLosesOnlyItsOwnEvents(t *testing.T) {
	t.Parallel()
	release := make(chan none)
	var healthy, stalled, caughtUp atomic.Int64
	const sent = 40_000
	b := bottest.New(t,
		listenerOf(gateway.IntentGuildWebhooks|gateway.IntentGuilds,
			framework.On(func(context.Context, gateway.EventWebhooksUpdate) error { <-release; stalled.Add(1); return nil }),
			framework.OnMissedEvents(func(context.Context, snowflake.ID) error { caughtUp.Add(1); return nil })),
		neighbourOf(gateway.IntentGuilds, framework.On(func(context.Context, gateway.EventThreadDelete) error { healthy.Add(1); return nil })))
	for i := range sent {
		must(t, b.Discord.Dispatch(b.GuildID, "WEBHOOKS_UPDATE", fmt.Appendf(nil, `{"guild_id":"%s","channel_id":"%d"}`, b.GuildID, 1+i%10)))
	}
	for range 50 {
		must(t, b.Discord.Dispatch(b.GuildID, "THREAD_DELETE", fmt.Appendf(nil, `{"guild_id":"%s","id":"1"}`, b.GuildID)))
	}
	close(release)
	b.Settle()
	b.Stop()
	equal(t, "events of the healthy plugin", healthy.Load(), 50)
	equal(t, "the stalled plugin was asked to catch up, after its guild's arrival", caughtUp.Load() > 1, true)
	if lines := strings.Count(b.Log(), "dropped events"); lines == 0 || lines > 5 || stalled.Load() == sent {
		t.Errorf("%d of %d were heard, and %d lines logged", stalled.Load(), sent, lines)
	}
}
