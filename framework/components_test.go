package framework_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func storedIDs(t *testing.T, db *bun.DB) int64 {
	t.Helper()
	count, err := db.NewSelect().Table("component_ids").Count(t.Context())
	must(t, err)
	return count
}

func TestOfAHundredClicksOnASingleUseGroupOneRuns(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		mine := func(e slash) framework.Policy { return framework.Policy{OnlyUser: e.User().ID, SingleUse: true} }
		b := config.New(t, buttonPlugin(mine, framework.Button(echoNote)))
		ann := b.User("ann")
		post, other := ann.Slash("post"), ann.Slash("post")
		b.User("bob").Click(post, "A").WantPrivate().WantContains("isn't meant for you")
		var clicks []*bottest.Message
		for i := range 100 {
			clicks = append(clicks, ann.NoWait().Click(post, "AB"[i%2:i%2+1]))
		}
		b.Settle()
		told := 0
		for _, c := range clicks {
			if c.Text() == "This has already been used." && c.Now().Private() {
				told++
			}
		}
		equal(t, "clicks told that it was used", told, 99)
		b.Restart()
		ann.Click(post, "B").WantContains("already been used")
		ann.Click(other, "B").WantText("B")
	})
}

func TestAPolicyAdmitsItsUsersAndRoles(t *testing.T) {
	t.Parallel()
	b := bottest.New(t)
	vip, ann, bob := b.Role("vip"), b.User("ann"), b.User("bob")
	policy := framework.Policy{OnlyUsers: []snowflake.ID{snowflake.ID(ann.ID)}, OnlyRoles: []snowflake.ID{snowflake.ID(vip.ID)}}
	b.Restart(buttonPlugin(always(policy), framework.Button(echoNote)))
	post := bob.Slash("post")
	b.Restart()
	ann.Click(post, "A").WantText("A")
	bob.Click(post, "A").WantContains("isn't meant for you")
	must(t, b.Discord.GrantRole(b.GuildID, bob.ID, vip.ID))
	bob.Click(post, "A").WantText("A")
}

func TestAClickKeepsItsWholeMessageAlive(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(echoNote)))
		used, idle := b.Owner().Slash("post"), b.Owner().Slash("post")
		b.Skip(15 * day)
		b.Owner().Click(used, "A")
		b.Skip(15 * day)
		b.Owner().Click(used, "B").WantText("B")
		b.Owner().Click(idle, "B").WantContains("expired")
	})
}

func TestRevoking(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, plugin(func(ids generator) routes {
			return routes{
				command("post", func(ctx context.Context, e slash) error {
					return e.Reply(ctx, buttons(ids.With(framework.Policy{Group: "all", Lifespan: framework.Permanent()}), "id", "message", "group", "echo"))
				}),
				framework.Button(func(ctx context.Context, e click, n note) error {
					switch n.Text {
					case "id":
						return ids.Revoke(ctx, e.CustomID())
					case "message":
						return ids.RevokeMessage(ctx, e.MessageID())
					case "group":
						return ids.RevokeGroup(ctx, "all")
					}
					return echoNote(ctx, e, n)
				}),
			}
		}))
		ann := b.User("ann")
		first, second, third := ann.Slash("post"), ann.Slash("post"), ann.Slash("post")
		b.Skip(400 * day)
		everywhere := func(post *bottest.Message, label, want string) {
			t.Helper()
			for range 3 {
				ann.Click(post, label).WantContains(want)
			}
		}
		ann.Click(first, "id")
		everywhere(first, "id", "expired")
		everywhere(first, "echo", "echo")
		ann.Click(first, "message")
		everywhere(first, "echo", "expired")
		everywhere(second, "echo", "echo")
		ann.Click(third, "group")
		everywhere(second, "echo", "expired")
	})
}

func TestIDsGoWithWhatShowedThem(t *testing.T) {
	t.Parallel()
	var db *bun.DB
	b := bottest.Config{Options: fx.Populate(&db)}.New(t, buttonPlugin(always(framework.Policy{Lifespan: framework.Permanent()}), framework.Button(echoNote)),
		framework.Plugin{Name: "hearing", Intents: gateway.IntentGuildMessages})
	owner, channel := b.Owner(), b.Channel("doomed")
	first, second, third := owner.Slash("post"), owner.Slash("post"), owner.Slash("post")
	owner.In(channel.ID).Slash("post")
	kept := owner.Slash("post")
	for i, remove := range []func() error{
		func() error { return b.Discord.DeleteMessages(first.ID()) },
		func() error { return b.Discord.DeleteMessages(second.ID(), third.ID()) },
		func() error { return b.Discord.DeleteChannel(channel.ID) },
		func() error { return b.Discord.RemoveMember(b.GuildID, b.Discord.Bot().ID) },
	} {
		must(t, remove())
		b.Settle()
		equal(t, fmt.Sprint("IDs after step ", i), storedIDs(t, db), []int64{8, 4, 2, 2}[i])
	}
	must(t, b.Discord.AddMember(b.GuildID, b.Discord.Bot().ID))
	owner.Click(kept, "A").WantText("A") // a bot that is invited back finds its buttons working
}

type renamed note

func (renamed) Kind() string { return "test.renamed" }

type reshaped struct {
	Text int `json:"text"`
}

func (reshaped) Kind() string { return note{}.Kind() }

func TestStoredKindsOutliveTheCode(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(echoNote)))
	post := b.Owner().Slash("post")

	b.Restart(pluginOf())
	b.Owner().Click(post, "A").WantPrivate().WantContains("no longer available")
	equal(t, "kind reported at start", strings.Contains(b.Log(), "kind=test.note"), true)

	b.Restart(pluginOf(framework.Button(func(context.Context, click, reshaped) error { return nil })))
	b.Owner().Click(post, "A").WantPrivate().WantContains("Reference")
	b.WantError("no longer fits its type")

	b.Restart(pluginOf(framework.Button(func(ctx context.Context, e click, r renamed) error { return e.Finish(ctx, r.Text) }).Formerly("test.note")))
	equal(t, "components left", len(b.Owner().Click(post, "A").WantText("A").Now().Components), 0)
}

type measure struct{ Value float64 }

func (measure) Kind() string { return "test.measure" }

func TestAnIDThatCannotBeStoredIsNeverShown(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		payloads := map[string]framework.Payload{"huge": note{strings.Repeat("x", 70_000)}, "nan": measure{math.NaN()}, "stray": renamed{}, "fine": note{}}
		var db *bun.DB
		var client rest.Rest
		config.Options = fx.Populate(&db, &client)
		b := config.New(t, plugin(func(ids generator) routes {
			all := routes{framework.Button(echoNote), framework.Button(func(context.Context, click, measure) error { return nil })}
			for name, payload := range payloads {
				message := func() discord.MessageCreate {
					return discord.MessageCreate{}.AddActionRow(discord.NewPrimaryButton("A", ids.Generate(payload)))
				}
				all = append(all, command(name, func(ctx context.Context, e slash) error { return e.Reply(ctx, message()) }),
					command(name+"-rest", func(ctx context.Context, e slash) error {
						_, err := client.CreateMessage(e.ChannelID(), message(), rest.WithCtx(ctx))
						return err
					}))
			}
			return all
		}))
		fails := func(name, cause string) {
			for _, way := range []string{name, name + "-rest"} {
				b.Owner().Slash(way).WantPrivate().WantContains("Reference")
				b.WantError(cause)
			}
		}
		fails("huge", "70011")
		fails("nan", "NaN")
		fails("stray", `no route handles the kind "test.renamed"`)
		_, err := db.ExecContext(t.Context(), `CREATE TRIGGER jam BEFORE INSERT ON component_ids BEGIN SELECT RAISE(ABORT, 'jammed'); END`)
		must(t, err)
		fails("fine", "jammed")
		equal(t, "public messages", len(b.Discord.Messages(0, b.ChannelID)), 0)
		_, err = db.ExecContext(t.Context(), `DROP TRIGGER jam`)
		must(t, err)
	})
}

func TestADatabaseErrorIsNotCalledExpired(t *testing.T) {
	t.Parallel()
	var db *bun.DB
	b := bottest.Config{Options: fx.Populate(&db)}.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(echoNote)))
	post := b.Owner().Slash("post")
	b.Restart()
	rename := func(from, to string) {
		_, err := db.ExecContext(t.Context(), "ALTER TABLE component_ids RENAME COLUMN ? TO ?", bun.Ident(from), bun.Ident(to))
		must(t, err)
	}
	rename("component_id", "broken")
	answer, err := b.Owner().NoWait().Click(post, "A").Interaction.Answer(t.Context())
	must(t, err)
	rename("broken", "component_id")
	equal(t, "gives a reference", strings.Contains(answer.Content, "Reference") && answer.Private(), true)
	b.Owner().Click(post, "A").WantText("A")
	b.WantError("component_id")
}
