package roles_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const (
	colours       = "🔴 Red, 🟢 Green, 🔵 Blue"
	routeGuild    = "GET /guilds/{guild}"
	routeChannels = "GET /guilds/{guild}/channels"
)

// server is a guild with three harmless roles, a manager and a member.
type server struct {
	*bottest.Bot
	t                testing.TB
	db               *bun.DB
	system           *framework.CommandSystem
	red, green, blue emulator.Role
	manager, ann     *bottest.User
}

func newServer(t testing.TB, config bottest.Config, others ...framework.Plugin) *server {
	s := &server{t: t}
	config.Options = fx.Populate(&s.db, &s.system)
	s.Bot = config.New(t, append(others, roles.Plugin)...)
	s.red, s.green, s.blue = s.Role("Red"), s.Role("Green"), s.Role("Blue")
	s.manager, s.ann = s.User("manager", discord.PermissionManageRoles), s.User("ann")
	return s
}

// onBoth runs a test on SQLite and on PostgreSQL.
func onBoth(t *testing.T, test func(*testing.T, *server), others ...framework.Plugin) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		test(t, newServer(t, bottest.Config{Database: url}, slices.Clone(others)...))
	})
}

func (s *server) create(style string, more bottest.Options) *bottest.Message {
	s.t.Helper()
	options := bottest.Options{"title": "Colours", "roles": colours, "style": style}
	maps.Copy(options, more)
	return s.manager.Slash("roles create", options).WantPrivate()
}

func (s *server) post(style, mode string) *bottest.Message {
	s.t.Helper()
	s.create(style, bottest.Options{"mode": mode}).WantContains("The panel is up")
	return s.LastMessage(s.ChannelID)
}

func (s *server) edit(panel *bottest.Message, options bottest.Options) *bottest.Message {
	s.t.Helper()
	options["panel"] = panel.ID().String()
	return s.manager.Slash("roles edit", options).WantPrivate()
}

func (s *server) crowd(size int) []*bottest.User {
	members := make([]*bottest.User, size)
	for i := range members {
		members[i] = s.User(fmt.Sprint("member", i))
	}
	return members
}

// act is for what is done in Discord itself.
func (s *server) act(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	s.Settle()
}

func (s *server) changeRole(role emulator.Role, change func(*emulator.Role)) {
	s.t.Helper()
	s.act(s.Discord.UpdateRole(s.GuildID, role.ID, change))
}

func (s *server) changeBotRole(change func(*emulator.Role)) {
	s.t.Helper()
	guild, _ := s.Discord.Guild(s.GuildID)
	s.changeRole(emulator.Role{ID: guild.BotRoleID}, change)
}

// wantColours takes names in the order Red, Green, Blue.
func (s *server) wantColours(user *bottest.User, want string) {
	s.t.Helper()
	var held []string
	for _, role := range []emulator.Role{s.red, s.green, s.blue} {
		if user.HasRole(role) {
			held = append(held, role.Name)
		}
	}
	if got := strings.Join(held, " "); got != want {
		s.t.Errorf("%s has [%s], want [%s]", user.Username, got, want)
	}
}

// wantReactions checks the reactions that one user has on a panel.
func (s *server) wantReactions(panel *bottest.Message, user emulator.ID, want string) {
	s.t.Helper()
	message, _ := s.Discord.Message(user, panel.ID())
	var own []string
	for _, reaction := range message.Reactions {
		if reaction.Me {
			own = append(own, reaction.Emoji.Name)
		}
	}
	if got := strings.Join(own, " "); got != want {
		s.t.Errorf("the reactions are [%s], want [%s]", got, want)
	}
}

// wantLabels checks all buttons and options of a message. A ticked option ends in *.
func (s *server) wantLabels(message *bottest.Message, want string) {
	s.t.Helper()
	var labels []string
	for _, component := range emulator.Flatten(message.Now().Components) {
		if component.Label != "" {
			labels = append(labels, component.Label)
		}
		for _, option := range component.Options {
			if option.Default {
				option.Label += "*"
			}
			labels = append(labels, option.Label)
		}
	}
	if got := strings.Join(labels, " "); got != want {
		s.t.Errorf("the message shows [%s], want [%s]", got, want)
	}
}

func (s *server) wantNoRows() {
	s.t.Helper()
	for _, table := range []string{"role_panels", "role_reactions", "component_ids"} {
		if rows, err := s.db.NewSelect().Table(table).Count(s.t.Context()); rows != 0 || err != nil {
			s.t.Errorf("%s has %d rows left (error %v)", table, rows, err)
		}
	}
}

func (s *server) wantNothingPosted() {
	s.t.Helper()
	for _, message := range s.Discord.Messages(s.ann.ID, s.ChannelID) {
		s.t.Errorf("a message is on show: %s", message.Text())
	}
	s.wantNoRows()
}

func mention(role emulator.Role) string { return "<@&" + role.ID.String() + ">" }
