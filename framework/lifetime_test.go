package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// pinboard is a bot whose test sends and edits buttons with its own hands.
type pinboard struct {
	*bottest.Bot
	t   *testing.T
	ann *bottest.User
	ids generator
	api rest.Rest
	db  *bun.DB
}

func newPinboard(t *testing.T, config bottest.Config, lifespan framework.Lifespan) *pinboard {
	p := &pinboard{t: t}
	setup := commandFunc(func(ids generator) routes {
		own := ids.With(framework.Policy{Lifespan: lifespan})
		p.ids = own
		return routes{
			command("private", func(ctx context.Context, e slash) error {
				return e.Reply(ctx, buttons(own, "Tap").AddActionRow(discord.NewPrimaryButton("Nod", ids.Generate(note{"Nod"}))))
			}).Ephemeral(),
			command("public", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(own, "Tap", "Swap")) }),
			command("unsent", func(ctx context.Context, e slash) error {
				over, cancel := context.WithCancel(ctx)
				cancel()
				if e.EditReply(ctx, showing(buttons(own, "Tap"))) == nil || e.Reply(over, buttons(own, "Tap")) == nil {
					t.Error("a message went out that cannot have")
				}
				return e.Reply(ctx, discord.MessageCreate{Content: "Done"})
			}),
			framework.Button(func(ctx context.Context, e click, n note) error {
				switch n.Text {
				case "Nod":
					return nil
				case "Swap":
					return e.Update(ctx, showing(buttons(own, "Tap", "Swap")))
				}
				return echoNote(ctx, e, n)
			}),
		}
	})
	p.Bot = config.New(t, framework.Plugin{
		Name: "pinboard", Intents: gateway.IntentGuilds, Permissions: discord.PermissionViewChannel | discord.PermissionSendMessages |
			discord.PermissionReadMessageHistory | discord.PermissionSendMessagesInThreads,
		Commands: []any{func(api rest.Rest, db *bun.DB) commandFunc { p.api, p.db = api, db; return setup }},
	})
	p.ann = p.User("ann")
	return p
}

func showing(message discord.MessageCreate) discord.MessageUpdate {
	return discord.MessageUpdate{Components: new(append([]discord.LayoutComponent{}, message.Components...))}
}

func (p *pinboard) try(channel emulator.ID, message discord.MessageCreate) error {
	_, err := p.api.CreateMessage(snowflake.ID(channel), message)
	return err
}

func (p *pinboard) post(channel emulator.ID, message discord.MessageCreate) *bottest.Message {
	p.t.Helper()
	must(p.t, p.try(channel, message))
	return p.LastMessage(channel)
}

func (p *pinboard) edit(m *bottest.Message, message discord.MessageCreate) error {
	_, err := p.api.UpdateMessage(snowflake.ID(m.Now().ChannelID), snowflake.ID(m.ID()), showing(message))
	return err
}

func (p *pinboard) wantRows(table string, want int) {
	p.t.Helper()
	p.Settle()
	var got int
	must(p.t, p.db.QueryRow("SELECT count(*) FROM "+table).Scan(&got))
	equal(p.t, "rows of "+table, got, want)
}

func (p *pinboard) requests(matches func(emulator.Request) bool) (n int) {
	for _, request := range p.Discord.Requests() {
		if matches(request) {
			n++
		}
	}
	return n
}

func TestDowntimeIsNotIdleness(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Lifespan{})
		used, idle := p.post(p.ChannelID, buttons(p.ids, "Tap")), p.post(p.ChannelID, buttons(p.ids, "Tap"))
		p.Skip(10 * day)
		p.Stop()
		p.Discord.Skip(365 * day)
		p.Start()
		p.Skip(9 * day)
		p.ann.Click(used, "Tap").WantText("Tap")
		p.Skip(2 * day)
		p.ann.Click(idle, "Tap").WantContains("expired")
		p.ann.Click(used, "Tap").WantText("Tap")
	})
}

func TestNoSendShowsADeadID(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Lifespan{})
		message := buttons(p.ids, "Tap")
		first := p.post(p.ChannelID, message)
		p.Skip(19 * day)
		second := p.post(p.ChannelID, message)
		p.Delete(first)
		p.Skip(19 * day)
		p.ann.Click(second, "Tap").WantText("Tap")

		id := second.Component("Tap").CustomID
		must(t, p.ids.Revoke(t.Context(), id))
		must(t, p.edit(second, message)) // it only stays where it is
		other := p.post(p.ChannelID, discord.MessageCreate{Content: "Other"})
		for _, err := range []error{p.try(p.ChannelID, message), p.edit(other, message)} {
			if !errors.Is(err, componentstore.ErrNotFound) || !strings.Contains(err.Error(), id) {
				t.Errorf("got %v, want an error that names the dead ID", err)
			}
		}
		p.post(p.ChannelID, discord.MessageCreate{}.AddActionRow(discord.NewPrimaryButton("Tap", id).AsDisabled()))
	})
}

func TestPermanentIDsGoOnceNothingShowsThem(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Permanent())
		swapped, stripped := p.ann.Slash("public"), p.post(p.ChannelID, buttons(p.ids, "Tap"))
		replaced := swapped.Component("Tap").CustomID
		for range 3 {
			p.ann.Click(swapped, "Swap")
			must(t, p.edit(stripped, buttons(p.ids, "Tap")))
		}
		must(t, p.edit(stripped, discord.MessageCreate{}))
		p.wantRows("component_messages", 2)
		forgeClick(p.ann, swapped, replaced).WantText("Tap")

		p.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: 400, Code: 200000})
		refused := p.try(p.ChannelID, buttons(p.ids, "Tap"))
		tooLong := p.try(p.ChannelID, buttons(p.ids, "Tap").WithContent(strings.Repeat("x", 2001)))
		p.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Applied: true, Drop: true})
		unknown := p.try(p.ChannelID, buttons(p.ids, "Tap"))
		if refused == nil || tooLong == nil || unknown == nil {
			t.Fatalf("want three failures, got %v, %v and %v", refused, tooLong, unknown)
		}
		landed := p.LastMessage(p.ChannelID)
		p.ann.Slash("unsent")

		p.Skip(21 * day)
		p.wantRows("component_ids", 3)
		p.ann.Click(swapped, "Tap").WantText("Tap")
		p.ann.Click(landed, "Tap").WantText("Tap")
	})
}

func TestIDsGoWithTheParentOfTheirThread(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Permanent())
		parents := []emulator.Channel{p.Channel("one"), p.Channel("two"), p.Channel("three")}
		for _, parent := range parents {
			thread, err := p.Discord.AddChannel(p.GuildID, emulator.Channel{Name: "thread", Type: emulator.ChannelThread, ParentID: parent.ID})
			must(t, err)
			p.post(thread.ID, buttons(p.ids, "Tap"))
		}
		p.post(parents[2].ID, buttons(p.ids, "Tap"))
		p.Settle()
		before := p.requests(func(emulator.Request) bool { return true })
		must(t, p.Discord.DeleteChannel(parents[0].ID))
		p.wantRows("component_ids", 3)
		must(t, p.Discord.DeleteChannel(parents[1].ID))
		p.wantRows("component_ids", 2)
		equal(t, "channels asked after", p.requests(func(emulator.Request) bool { return true })-before, 4)
	})
}

func TestDeadlinesUseOnlyTokensThatWork(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Within(time.Hour))
		// A skip can pass over a deadline that falls while it is at another, so these are a minute apart.
		public := p.ann.Slash("public")
		p.Skip(time.Minute)
		clicked := p.ann.Slash("private")
		p.Skip(time.Minute)
		forgotten := p.ann.Slash("private")
		p.Skip(48 * time.Minute)
		p.ann.Click(clicked, "Nod")
		p.ann.Click(clicked, "Tap") // its token reaches only its own reply
		p.Skip(time.Hour)
		equal(t, "public one disabled", public.Component("Tap").Disabled, true)
		equal(t, "clicked one disabled", clicked.Component("Tap").Disabled, true)
		equal(t, "unreachable one disabled", forgotten.Component("Tap").Disabled, false)
		equal(t, "refused requests", p.requests(func(r emulator.Request) bool { return r.Status >= 400 }), 0)
		p.wantRows("component_ids", 2)
	})
}

func TestAClicksTokenDisablesWhereTheBotCannotReadBack(t *testing.T) {
	t.Parallel()
	p := newPinboard(t, bottest.Config{}, framework.Within(time.Hour))
	must(t, p.Discord.SetOverwrite(p.ChannelID, emulator.Overwrite{ID: p.Discord.Bot().ID, Deny: emulator.ReadMessageHistory}))
	message := p.post(p.ChannelID, buttons(p.ids, "Tap", "Nod"))
	p.Skip(50 * time.Minute)
	p.ann.Click(message, "Nod")
	p.Skip(time.Hour)
	equal(t, "disabled", message.Component("Tap").Disabled, true)
}

func TestAFailingChannelHoldsUpNoOtherDeadline(t *testing.T) {
	t.Parallel()
	p := newPinboard(t, bottest.Config{}, framework.Within(time.Minute))
	broken := p.Channel("broken")
	var stuck *bottest.Message
	for range 9 {
		var message discord.MessageCreate
		for row := range 5 {
			message.Components = append(message.Components, buttons(p.ids, fmt.Sprint(row), "b", "c", "d", "e").Components...)
		}
		stuck = p.post(broken.ID, message)
	}
	healthy := p.post(p.ChannelID, buttons(p.ids, "Tap"))
	outage := p.Inject(emulator.Fault{PathContains: broken.ID.String(), Status: 503})
	p.Skip(time.Minute)
	equal(t, "healthy one disabled", healthy.Component("Tap").Disabled, true)
	failures := func() int { return p.requests(func(r emulator.Request) bool { return r.Status == 503 }) }
	if n := failures(); n == 0 || n > 45 {
		t.Errorf("%d requests went to the failing channel", n)
	}
	outage.Remove()
	p.Skip(time.Minute)
	equal(t, "stuck one disabled", stuck.Component("0").Disabled, true)
	p.wantRows("component_ids", 0)
}

func TestEndedCooldownsArePruned(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		p := newPinboard(t, config, framework.Lifespan{})
		_, err := p.db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
			INSERT INTO command_cooldowns SELECT 'window ' || CAST(i AS TEXT), 1, CASE WHEN i % 10 = 0 THEN ? ELSE 1 END FROM n`,
			p.Discord.Now().Add(day).UnixMilli())
		must(t, err)
		p.Skip(2 * time.Hour)
		p.wantRows("command_cooldowns", 250)
	})
}
