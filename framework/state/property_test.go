package state_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func TestTheStateEqualsWhatRESTSays(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			for round := range 12 {
				w.change(15)
				switch round % 6 {
				case 1, 3:
					w.d.DropGateway()
				case 4:
					w.d.InvalidateSessions()
				case 5:
					w.stop()
				}
				w.change(15)
				if round%6 == 5 {
					w.start()
				}
				w.catchUp(fmt.Sprint("round ", round))
				var remembered []string
				equal(t, "reads for the state", reads(w.d, func() { remembered = w.describe(w.state) }), 0)
				for i, fetched := range w.describe(state.New(w.rest)) {
					if remembered[i] != fetched {
						t.Fatalf("after round %d the state has\n%s\nand REST says\n%s", round, remembered[i], fetched)
					}
				}
			}
		})
	}
}

// world is a bot on a real gateway socket, in a guild that changes at random.
type world struct {
	*testing.T
	random *rand.Rand
	d      *emulator.Discord
	guild  emulator.ID
	config app.Config
	// marker is a role whose name tells how far the bot has got.
	marker emulator.ID
	users  []emulator.ID

	stop     func()
	state    *state.State
	rest     rest.Rest
	reached  atomic.Value
	progress chan struct{}
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t, random: rand.New(rand.NewPCG(seed, 0)), d: get(emulator.Start(emulator.Config{})), progress: make(chan struct{}, 1)}
	t.Cleanup(w.d.Close)
	w.guild = get(w.d.AddGuild(emulator.Guild{Name: "Test"})).ID
	w.marker = get(w.d.AddRole(w.guild, emulator.Role{Name: "marker"})).ID
	for i := range 6 {
		w.users = append(w.users, w.d.AddUser(emulator.User{Username: fmt.Sprint("user", i)}).ID)
	}
	w.config = app.Config{
		Token: w.d.Token(), Database: filepath.Join(t.TempDir(), "bot.db"), Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Settings: map[string]string{"DISCORD_API_URL": w.d.URL(), "SYNC_COMMANDS": "false"},
	}
	w.start()
	t.Cleanup(func() { w.stop() })
	return w
}

func (w *world) start() {
	note := func(roles ...discord.Role) {
		for _, role := range roles {
			if role.ID == snowflake.ID(w.marker) {
				w.reached.Store(role.Name)
			}
		}
		select {
		case w.progress <- struct{}{}:
		default:
		}
	}
	p := plugin(allIntents,
		framework.On(func(_ context.Context, e gateway.EventGuildRoleUpdate) error { note(e.Role); return nil }),
		framework.On(func(_ context.Context, e gateway.EventGuildCreate) error { note(e.Roles...); return nil }),
		framework.On(func(context.Context, gateway.EventResumed) error { note(); return nil }),
	)
	p.Options = fx.Populate(&w.state, &w.rest)
	bot := get(w.config.Start(w.Context(), p))
	w.stop = func() { must(w, bot.Stop(context.Background())) }
}

// catchUp returns once the bot is connected and has taken all events so far.
func (w *world) catchUp(mark string) {
	must(w, w.d.UpdateRole(w.guild, w.marker, func(r *emulator.Role) { r.Name = mark }))
	for patience := time.After(time.Minute); ; {
		if w.reached.Load() == mark {
			if _, err := w.state.VoiceStates(w.Context(), snowflake.ID(w.guild)); err == nil {
				return
			}
		}
		select {
		case <-w.progress:
		case <-patience:
			w.Fatalf("the bot did not reach %s", mark)
		}
	}
}

func pick[T any](w *world, from []T) (picked T) {
	if len(from) > 0 {
		picked = from[w.random.IntN(len(from))]
	}
	return picked
}

// change ignores errors: a change that is not possible just now is one that does not happen.
func (w *world) change(times int) {
	d, g := w.d, w.guild
	for range times {
		guild, _ := d.Guild(g)
		name := fmt.Sprint("n", w.random.IntN(1000))
		channel, user := pick(w, guild.Channels), pick(w, w.users)
		role := pick(w, slices.DeleteFunc(guild.Roles, func(r emulator.Role) bool { return r.ID == w.marker || r.ID == g || r.Managed })).ID
		kinds := []emulator.ChannelType{emulator.ChannelText, emulator.ChannelVoice, emulator.ChannelForum, emulator.ChannelCategory}
		view := emulator.Overwrite{ID: pick(w, []emulator.ID{g, role})}
		*pick(w, []*emulator.Permissions{&view.Allow, &view.Deny}) = emulator.ViewChannel
		pick(w, []func(){
			func() { _, _ = d.AddRole(g, emulator.Role{Name: name}) },
			func() {
				_ = d.UpdateRole(g, role, func(r *emulator.Role) { r.Name, r.Permissions = name, emulator.KickMembers })
			},
			func() { _ = d.DeleteRole(g, role) },
			func() { _, _ = d.AddChannel(g, emulator.Channel{Name: name, Type: pick(w, kinds)}) },
			func() { _, _ = d.AddChannel(g, emulator.Channel{Name: name, Type: pick(w, kinds)}) },
			func() {
				_, _ = d.AddChannel(g, emulator.Channel{Name: name, Type: emulator.ChannelThread, ParentID: channel.ID})
			},
			func() { _ = d.UpdateChannel(channel.ID, func(c *emulator.Channel) { c.Name = name }) },
			func() {
				_ = d.UpdateChannel(channel.ID, func(c *emulator.Channel) { c.Archived = c.Type.IsThread() && !c.Archived })
			},
			func() { _ = d.SetOverwrite(channel.ID, view) },
			func() { _ = d.DeleteChannel(channel.ID) },
			func() { _, _ = d.AddEmoji(g, emulator.Emoji{Name: name}) },
			func() { _ = d.DeleteEmoji(g, pick(w, guild.Emojis).ID) },
			func() { _ = d.AddMember(g, user) },
			func() { _ = d.AddMember(g, user) },
			func() { _ = d.RemoveMember(g, user) },
			func() { _ = d.GrantRole(g, d.Bot().ID, role) },
			func() { _ = d.RevokeRole(g, d.Bot().ID, role) },
			func() { _ = d.As(user, channel.ID).JoinVoice(channel.ID) },
			func() { _ = d.As(user, channel.ID).LeaveVoice() },
			func() { _, _ = d.As(user, channel.ID).Post(name) },
		})()
	}
}

// describe writes all that s knows of the guild, a line for each part.
func (w *world) describe(s *state.State) (lines []string) {
	ctx, g := w.Context(), snowflake.ID(w.guild)
	channels := get(s.Channels(ctx, g))
	parts := []any{
		get(s.GuildIDs(ctx)), get(s.Guild(ctx, g)), get(s.MemberCount(ctx, g)), get(s.Roles(ctx, g)), get(s.Emojis(ctx, g)),
		get(s.Bot(ctx, g)), channels, get(s.Threads(ctx, g)),
	}
	for _, channel := range channels {
		parts = append(parts, get(s.Channel(ctx, channel.ID())))
	}
	for _, user := range w.users {
		voice, _ := s.VoiceState(ctx, g, snowflake.ID(user))
		parts = append(parts, voice)
	}
	for _, part := range parts {
		lines = append(lines, string(get(json.Marshal(part))))
	}
	return lines
}
