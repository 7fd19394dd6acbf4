package state_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func TestTheStateHasAnEventBeforeItsListenerDoes(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var numbers []int
	s := newServer(t, bottest.Config{}, func(s *server) framework.Plugin {
		return plugin(allIntents, framework.OnChange(func(ctx context.Context, e gateway.EventGuildMemberAdd, before *int) error {
			if now, err := s.state.MemberCount(ctx, e.GuildID); err != nil || now <= *before {
				return fmt.Errorf("the count is %d (%w) after a join at %d", now, err, *before)
			}
			mu.Lock()
			defer mu.Unlock()
			numbers = append(numbers, *before+1)
			return nil
		}))
	})
	equal(t, "reads", reads(s.Discord, func() {
		for i := range 100 {
			must(t, s.Discord.AddMember(s.GuildID, s.Discord.AddUser(emulator.User{Username: fmt.Sprint("user", i)}).ID))
		}
		s.Settle()
	}), 0)
	slices.Sort(numbers)
	equal(t, "distinct member numbers", len(slices.Compact(numbers)), 100)
	equal(t, "the last", numbers[99], len(s.Discord.Members(s.GuildID)))
}

func TestListenersGetWhatWasThereBefore(t *testing.T) {
	t.Parallel()
	var heard []string
	var mu sync.Mutex
	hear := func(parts ...any) error {
		mu.Lock()
		defer mu.Unlock()
		heard = append(heard, strings.TrimSpace(fmt.Sprintln(parts...)))
		return nil
	}
	s := newServer(t, bottest.Config{}, hearing(allIntents,
		framework.OnChange(func(_ context.Context, e gateway.EventMessageUpdate, old *discord.Message) error {
			return hear("edit", old.Content, e.Content)
		}),
		framework.OnChange(func(_ context.Context, _ gateway.EventMessageDelete, old *discord.Message) error {
			return hear("delete", old.Content, old.Member.User.Username)
		}),
		framework.OnChange(func(_ context.Context, _ gateway.EventMessageDeleteBulk, old []discord.Message) error {
			return hear("purge", len(old))
		}),
		framework.OnChange(func(_ context.Context, e gateway.EventGuildMemberUpdate, old *discord.Member) error {
			return hear("roles", len(old.RoleIDs), len(e.RoleIDs))
		}),
		framework.OnChange(func(_ context.Context, _ gateway.EventGuildMemberRemove, old *discord.Member) error {
			return hear("left", old.User.Username)
		}),
		framework.OnChange(func(_ context.Context, _ gateway.EventGuildRoleDelete, old *discord.Role) error {
			return hear("role", old.Name)
		}),
		framework.OnChange(func(_ context.Context, e gateway.EventChannelUpdate, old discord.GuildChannel) error {
			return hear("channel", old.Name(), e.Name(), old.GuildID() == e.GuildID())
		}),
		framework.OnChange(func(_ context.Context, _ gateway.EventVoiceStateUpdate, old *discord.VoiceState) error {
			if old == nil {
				return hear("joined voice")
			}
			return hear("left voice", *old.ChannelID)
		}),
	))
	want := func(line string, err error) {
		t.Helper()
		must(t, err)
		s.Settle()
		equal(t, "heard", strings.Join(heard, "; "), line)
		heard = nil
	}
	ann, red := s.User("ann"), s.Role("Red")
	voice := get(s.Discord.AddChannel(s.GuildID, emulator.Channel{Name: "voice", Type: emulator.ChannelVoice}))
	post, client := ann.Post("tpyo"), ann.Client()
	heard = nil

	want("edit tpyo typo", client.Edit(post.ID(), "typo"))
	want("delete typo ann", s.Discord.DeleteMessages(post.ID()))
	want("purge 2", s.Discord.DeleteMessages(ann.Post("a").ID(), ann.Post("b").ID()))
	want("roles 0 1", s.Discord.GrantRole(s.GuildID, ann.ID, red.ID))
	want("role Red", s.Discord.DeleteRole(s.GuildID, red.ID))
	want("channel general chat true", s.Discord.UpdateChannel(s.ChannelID, func(c *emulator.Channel) { c.Name = "chat" }))
	want("joined voice", client.JoinVoice(voice.ID))
	want("left voice "+voice.ID.String(), client.LeaveVoice())
	want("left ann", client.LeaveGuild())
}

func TestMembersWhoWereThereBeforeTheBotAreKeptToo(t *testing.T) {
	t.Parallel()
	keeper := plugin(allIntents)
	keeper.Options = fx.Invoke(func(s *state.State) { s.KeepMembers(10) })
	s := newServer(t, bottest.Config{}, func(*server) framework.Plugin { return keeper })
	ann := snowflake.ID(s.User("ann").ID)
	s.Restart()
	equal(t, "reads", reads(s.Discord, func() {
		equal(t, "the member", get(s.state.Member(t.Context(), s.guild, ann)).User.Username, "ann")
	}), 0)

	keeper.Intents = gateway.IntentGuilds
	if err := (bottest.Config{}).StartError(t, keeper); !strings.Contains(fmt.Sprint(err), "KeepMembers needs gateway.IntentGuildMembers") {
		t.Errorf("without the intent: %v", err)
	}
}

func TestOnlyTheNewestMessagesAreKept(t *testing.T) {
	t.Parallel()
	var known []bool
	p := plugin(allIntents, framework.OnChange(func(_ context.Context, _ gateway.EventMessageDelete, old *discord.Message) error {
		known = append(known, old != nil)
		return nil
	}))
	p.Options = fx.Invoke(func(s *state.State) { s.KeepMessages(2) })
	b := bottest.New(t, p)
	ann := b.User("ann")
	for _, post := range []*bottest.Message{ann.Post("1"), ann.Post("2"), ann.Post("3"), ann.Post("4"), ann.Post("5")} {
		b.Delete(post)
	}
	equal(t, "known", fmt.Sprint(known), "[false false false true true]")
}

func TestAnOutageIsNoRemoval(t *testing.T) {
	t.Parallel()
	s, ctx := newServer(t, bottest.Config{}, hearing(allIntents)), t.Context()
	must(t, s.Discord.SetOutage(s.GuildID, true))
	equal(t, "guilds in the outage", len(get(s.state.GuildIDs(ctx))), 1)
	_, err := s.state.VoiceStates(ctx, s.guild)
	equal(t, "voice states are unknown", errors.Is(err, state.ErrUnknown), true)

	must(t, s.Discord.SetOutage(s.GuildID, false))
	s.Settle()
	equal(t, "reads afterwards", reads(s.Discord, func() { equal(t, "name", get(s.state.Guild(ctx, s.guild)).Name, "Test") }), 0)

	must(t, s.Discord.RemoveMember(s.GuildID, s.Discord.Bot().ID))
	equal(t, "guilds after the removal", len(get(s.state.GuildIDs(ctx))), 0)
	if guild, err := s.state.Guild(ctx, s.guild); err == nil {
		t.Errorf("the guild is still %q", guild.Name)
	}
}

func TestWhatNoIntentKeepsTrueIsFetchedOrAnError(t *testing.T) {
	t.Parallel()
	s, ctx := newServer(t, bottest.Config{}, hearing(0)), t.Context()
	ann := s.User("ann")
	voice := get(s.Discord.AddChannel(s.GuildID, emulator.Channel{Name: "voice", Type: emulator.ChannelVoice}))
	must(t, ann.Client().JoinVoice(voice.ID))
	equal(t, "members", get(s.state.MemberCount(ctx, s.guild)), len(s.Discord.Members(s.GuildID)))
	equal(t, "ann's channel", *get(s.state.VoiceState(ctx, s.guild, snowflake.ID(ann.ID))).ChannelID, snowflake.ID(voice.ID))

	_, listErr := s.state.VoiceStates(ctx, s.guild)
	_, roleErr := s.state.Role(ctx, s.guild, 1)
	_, memberErr := s.state.Member(ctx, s.guild, 1)
	_, channelErr := s.state.Channel(ctx, 1)
	equal(t, "the list of voice states is unknown", errors.Is(listErr, state.ErrUnknown), true)
	for _, err := range []error{roleErr, memberErr, channelErr} {
		equal(t, fmt.Sprint(err, " is ErrNotFound"), errors.Is(err, state.ErrNotFound), true)
	}
}

func TestAnInteractionOverHTTPDoesNotTrustMemory(t *testing.T) {
	t.Parallel()
	for http, want := range map[bool]int{false: 0, true: 1} {
		s := newServer(t, bottest.Config{HTTP: http}, func(s *server) framework.Plugin {
			return plugin(gateway.IntentGuilds, framework.Slash("name", "Name the server", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				guild, err := s.state.Guild(ctx, e.GuildID())
				return errors.Join(err, e.Say(ctx, guild.Name))
			}))
		})
		equal(t, fmt.Sprint("reads with HTTP ", http), reads(s.Discord, func() { s.Owner().Slash("name").WantText("Test") }), want)
	}
}

func TestCallersShareAFetchButNeverAnOlderOne(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{HTTP: true}, hearing(0)) // no gateway
	role := s.Role("Old")
	name := func() string { return get(s.state.Role(t.Context(), s.guild, snowflake.ID(role.ID))).Name }
	const callers = 50
	count := reads(s.Discord, func() {
		var all sync.WaitGroup
		slow := s.Inject(emulator.Fault{Route: "GET /guilds/{guild}", Delay: 200 * time.Millisecond})
		all.Go(func() { name() })
		<-slow.Struck()
		must(t, s.Discord.UpdateRole(s.GuildID, role.ID, func(r *emulator.Role) { r.Name = "New" }))
		for range callers {
			all.Go(func() { equal(t, "the name", name(), "New") })
		}
		all.Wait()
	})
	if count < 2 || count > callers/5 {
		t.Errorf("one early caller and %d later ones made %d requests", callers, count)
	}
}
