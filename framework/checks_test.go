package framework_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestChecks(t *testing.T) {
	t.Parallel()
	b := bottest.New(t)
	vip := b.Role("vip")
	b.Restart(pluginOf(
		saying("ban", "ran").Require(discord.PermissionBanMembers|discord.PermissionKickMembers),
		saying("audit", "ran").RequireBot(discord.PermissionViewAuditLog|discord.PermissionSendMessages|1<<60),
		saying("vip", "ran").RequireRole(snowflake.ID(vip.ID)),
		saying("owner", "ran").OwnerOnly(),
		saying("guild", "ran").GuildOnly(),
	))
	ann, kicker := b.User("ann"), b.User("kicker", discord.PermissionKickMembers)

	// A guild can offer a command to anyone, so the check must not rest on Discord hiding it.
	forgeSlash(kicker, "ban").WantPrivate().WantText("You need these permissions to do that: Ban Members.")
	b.User("admin", discord.PermissionAdministrator).Slash("ban").WantText("ran")
	ann.Slash("audit").WantText("ran")
	guild, _ := b.Discord.Guild(b.GuildID)
	must(t, b.Discord.UpdateRole(b.GuildID, guild.BotRoleID, func(r *emulator.Role) { r.Permissions = 0 }))
	ann.Slash("audit").WantPrivate().WantContains("I need", "Audit Log", "permission 60")
	ann.Slash("vip").WantPrivate().WantContains(vip.ID.String())
	must(t, b.Discord.GrantRole(b.GuildID, ann.ID, vip.ID))
	ann.Slash("vip").WantText("ran")
	forgeSlash(ann.InDM(), "guild").WantContains("only works in a server")
	forgeSlash(ann.InDM(), "ban").WantContains("only works in a server")

	b.Owner().Slash("owner").WantText("ran")
	ann.Slash("owner").WantPrivate().WantContains("owner")
	must(t, b.Discord.SetTeam(emulator.TeamMember{UserID: ann.ID}, emulator.TeamMember{UserID: kicker.ID, Invited: true}))
	ann.Slash("owner").WantText("ran")
	kicker.Slash("owner").WantPrivate().WantContains("owner")
}

func TestSendMessagesMeansThatTheBotCanPostHere(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(saying("post", "ran").RequireBot(discord.PermissionSendMessages)))
	b.Owner().InDM().Slash("post").WantText("ran")
	for denied, want := range map[emulator.Permissions]string{emulator.SendMessages: "ran", emulator.SendMessagesInThreads: "I need"} {
		parent, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "parent", Overwrites: []emulator.Overwrite{{ID: b.GuildID, Deny: denied}}})
		must(t, err)
		thread, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "thread", Type: emulator.ChannelThread, ParentID: parent.ID})
		must(t, err)
		b.Owner().In(thread.ID).Slash("post").WantContains(want)
	}
}

func TestMiddlewareNestsAndErrorHooksHaveASay(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var order []string
	step := func(name string) framework.Middleware {
		return func(ctx context.Context, _ *framework.Event, next func(context.Context) error) error {
			mu.Lock()
			order = append(order, name)
			mu.Unlock()
			return next(ctx)
		}
	}
	errQuota := errors.New("quota")
	p := pluginOf(
		framework.Group("g", "d", saying("go", "ran").Use(step("route"))).Use(step("group")),
		framework.Intercept(step("bot")),
		command("quota", func(context.Context, slash) error { return errQuota }),
		command("panic", func(context.Context, slash) error { panic("oops") }).
			Use(func(ctx context.Context, _ *framework.Event, next func(context.Context) error) error {
				return framework.Refusef("caught %.11s", next(ctx))
			}),
		framework.OnError(func(_ context.Context, i *framework.Interaction, f framework.Failure) error {
			if errors.Is(f.Err, errQuota) {
				return framework.Refuse(i.Route() + " is over its quota")
			}
			return nil
		}),
	)
	p.Middleware = []framework.Middleware{step("plugin")}
	b := bottest.New(t, p)
	b.Owner().Slash("g go").WantText("ran")
	equal(t, "order", strings.Join(order, " "), "bot plugin group route")
	b.Owner().Slash("panic").WantText("caught panic: oops")
	b.Owner().Slash("quota").WantPrivate().WantText("/quota is over its quota")
	b.WantError("quota")
}

func TestCooldownsAreChargedOnlyForRuns(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(
			framework.Slash("daily", "d", func(ctx context.Context, e slash, _ strict) error { return e.Say(ctx, "ran") }).
				Cooldown(1, time.Hour, framework.PerUser).Cooldown(2, time.Hour, framework.PerGuild).
				Check(func(_ context.Context, i *framework.Interaction) error {
					if i.Locale() == discord.LocaleFrench {
						return framework.Refuse("non")
					}
					return nil
				}),
			saying("here", "ran").Cooldown(1, time.Hour, framework.PerChannel),
			saying("once", "ran").Cooldown(1, time.Hour, framework.PerBot),
		))
		ann, bob, ok := b.User("ann"), b.User("bob"), bottest.Options{"text": "ok"}
		ann.Speaking(discord.LocaleFrench).Slash("daily", ok).WantText("non")
		forgeSlash(ann, "daily").WantContains("missing")
		ann.Slash("daily", ok).WantText("ran")
		b.Restart()
		ann.Slash("daily", ok).WantPrivate().WantContains("Try again <t:")
		bob.Slash("daily", ok).WantText("ran") // ann's refused try took nothing from the guild's two
		b.User("cy").Slash("daily", ok).WantContains("Try again")
		b.Skip(time.Hour)
		ann.Slash("daily", ok).WantText("ran")

		ann.Slash("here").WantText("ran")
		bob.Slash("here").WantContains("Try again")
		bob.In(b.Channel("other").ID).Slash("here").WantText("ran")
		ann.Slash("once").WantText("ran")
		bob.InDM().Slash("once").WantContains("Try again")
	})
}

func TestMaxConcurrent(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		entered, release := make(chan none, 4), make(chan none)
		b := config.New(t, pluginOf(command("work", func(ctx context.Context, e slash) error {
			entered <- none{}
			<-release
			return e.Say(ctx, "ran")
		}).MaxConcurrent(2, framework.PerGuild).Ephemeral()))
		hasty := b.Owner().NoWait()
		for range 2 {
			hasty.Slash("work")
			<-entered
		}
		third, err := hasty.Slash("work").Interaction.Answer(t.Context())
		close(release)
		must(t, err)
		equal(t, "third run refused", strings.Contains(third.Content, "already running"), true)
		b.Settle()
		b.Owner().Slash("work").WantText("ran")
	})
}

func TestOneAtATime(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		var total atomic.Int32
		b := config.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(func(ctx context.Context, e click, _ note) error {
			seen := total.Load()
			err := e.Update(ctx, discord.MessageUpdate{Content: new(strings.Repeat("|", int(seen)+1))})
			total.Store(seen + 1) // lost updates, if two ever overlap
			return err
		}).OneAtATime()))
		post := b.Owner().Slash("post")
		for range 40 {
			b.Owner().NoWait().Click(post, "A")
		}
		b.Settle()
		post.WantText(strings.Repeat("|", 40))
	})
}
