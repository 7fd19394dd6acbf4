package auditlog_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

type fixture struct {
	*bottest.Bot
	t       *testing.T
	log     *auditlog.Log
	system  *framework.CommandSystem
	manager *bottest.User
	a, b    emulator.ID
}

func start(t *testing.T, database string) *fixture {
	f := &fixture{t: t}
	f.Bot = bottest.Config{Database: database, Options: fx.Populate(&f.log, &f.system)}.New(t, publisher.Plugin, auditlog.Plugin)
	f.manager, f.a, f.b = f.User("manager", discord.PermissionManageGuild), f.Channel("a").ID, f.Channel("b").ID
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func mention(channel emulator.ID) string { return "<#" + channel.String() + ">" }

func (f *fixture) set(channels string) *bottest.Message {
	f.t.Helper()
	return f.manager.Slash("auditlog set", bottest.Options{"channels": channels}).WantPrivate()
}

func (f *fixture) record(member snowflake.ID, line string) {
	f.t.Helper()
	f.must(f.log.Record(f.t.Context(), snowflake.ID(f.GuildID), member, line))
	f.Settle()
}

func (f *fixture) lines(channel emulator.ID) (lines []string) {
	for _, m := range f.Discord.Messages(0, channel) {
		lines = append(lines, strings.Split(m.Content, "\n")...)
	}
	return lines
}

func (f *fixture) want(channel emulator.ID, lines ...string) {
	f.t.Helper()
	if got := f.lines(channel); !slices.Equal(got, lines) {
		f.t.Errorf("the channel has %q, want %q", got, lines)
	}
}

func (f *fixture) deny(channel emulator.ID, permissions emulator.Permissions) {
	f.must(f.Discord.SetOverwrite(channel, emulator.Overwrite{ID: f.GuildID, Deny: permissions}))
}

func TestTheLogRecordsOnlyWhileItIsOn(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		f := start(t, url)
		f.record(1, "before")
		f.manager.Slash("auditlog show").WantContains("is off")
		f.set(mention(f.a)).WantText("The audit log goes to " + mention(f.a) + ".")
		f.Restart()
		f.record(1, "on")
		f.must(f.log.Record(t.Context(), snowflake.ID(f.GuildID+1), 1, "in another guild"))
		f.manager.Slash("auditlog show").WantPrivate().WantContains(mention(f.a), "up to date")

		f.must(f.system.SetEnabled(t.Context(), snowflake.ID(f.GuildID), "auditlog", false))
		f.record(1, "switched off")
		f.must(f.system.SetEnabled(t.Context(), snowflake.ID(f.GuildID), "auditlog", true))
		f.record(1, "switched on")
		f.manager.Slash("auditlog off").WantContains("is off")
		f.record(1, "after")
		f.want(f.a, "on", "switched on")
	})
}

func TestEachMemberStaysInOneChannel(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	f.set(mention(f.a) + mention(f.b))
	shard, err := sharding.NewChannelShard(snowflake.ID(f.a), snowflake.ID(f.b))
	f.must(err)
	want := map[emulator.ID][]string{}
	for i := range 20 {
		member := snowflake.ID(1 + i%10)
		line, channel := fmt.Sprint(member, " did ", i), emulator.ID(shard.For(member.String()))
		f.record(member, line)
		want[channel] = append(want[channel], line)
	}
	f.want(f.a, want[f.a]...)
	f.want(f.b, want[f.b]...)
}

func TestChannelsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	for _, format := range []string{
		"<#%d> <#%d>", "<#%d><#%d>", " <#%d>,<#%d>, ", "%d;\u00a0%d", "#%d\u200b，#%d", "<#%[1]d> %[2]d <#%[2]d> %[1]d",
		"https://discord.com/channels/1/%d https://canary.discord.com/channels/1/%d/",
	} {
		f.set(fmt.Sprintf(format, f.a, f.b)).WantContains("goes to " + mention(f.a) + ", " + mention(f.b) + ".")
	}
	var many string
	for i := range 26 {
		many += fmt.Sprint(i+1, " ")
	}
	for text, answer := range map[string]string{
		"#general": "`#general` isn't a channel", "<@123>": "`<@123>` isn't", "0": "`0` isn't", "`@everyone": "`'@everyone` isn't",
		"99999999999999999999": "isn't a channel", ", ,": "at least one", many: "at most 25", strings.Repeat("x", 3000): "x…` isn't",
	} {
		f.set(text).WantContains(answer)
	}
}

func TestOnlyWritableChannelsOfTheGuildAreAccepted(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	other, err := f.Discord.AddGuild(emulator.Guild{Name: "Other"})
	f.must(err)
	category, err := f.Discord.AddChannel(f.GuildID, emulator.Channel{Name: "category", Type: emulator.ChannelType(discord.ChannelTypeGuildCategory)})
	f.must(err)
	hidden, readOnly := f.Channel("hidden").ID, f.Channel("read-only").ID
	f.deny(hidden, emulator.ViewChannel)
	f.deny(readOnly, emulator.SendMessages)

	f.set(mention(f.a))
	for channel, answer := range map[emulator.ID]string{
		other.Channels[0].ID: "isn't a channel of this server", hidden: "that I can see", 12345: "isn't a channel of this server",
		category.ID: "holds messages", readOnly: "I need: Send Messages",
	} {
		f.set(mention(f.b)+mention(channel)).WantContains(mention(channel), answer, "Nothing was changed")
	}
	f.set("1 2 3 4 5 6 7").WantContains("2 more channels")
	f.record(1, "unchanged")
	f.want(f.a, "unchanged")

	f.deny(f.b, emulator.ReadMessageHistory)
	f.set(mention(f.b)).WantContains("goes to "+mention(f.b), "Read Message History")
}

func TestOnlyManagersMayUseIt(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	f.set(mention(f.a))
	off := map[string]any{"id": "1", "type": 1, "name": "auditlog", "options": []any{map[string]any{"type": 1, "name": "off"}}}
	f.User("ann").Forge(emulator.InteractionType(discord.InteractionTypeApplicationCommand), nil, off).WantContains("You need these permissions")
	f.record(1, "still on")
	f.want(f.a, "still on")
}

func TestShowExplainsAStalledLog(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	f.set(mention(f.a))
	f.deny(f.a, emulator.SendMessages)
	f.record(1, "one")
	f.manager.Slash("auditlog show").WantContains("1 entry is waiting", "not allowed to post in "+mention(f.a))
	f.must(f.Discord.DeleteChannel(f.a))
	f.record(1, "two")
	f.Skip(time.Minute)
	f.manager.Slash("auditlog show").WantContains("2 entries are waiting", mention(f.a)+" has been deleted")
	f.set(mention(f.b))
	f.want(f.b, "one", "two")

	f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: http.StatusBadRequest, Code: 200000})
	f.record(1, "a banned word")
	f.manager.Slash("auditlog show").WantPrivate().WantContains("refused 1 entry", "`a banned word`", "200000")
}

func TestOffCanDiscardWhatWaits(t *testing.T) {
	t.Parallel()
	f := start(t, "")
	f.set(mention(f.a))
	f.deny(f.a, emulator.SendMessages)
	f.record(1, "waits")
	f.manager.Slash("auditlog off").WantContains("1 entry is still waiting")
	f.manager.Slash("auditlog off", bottest.Options{"discard": true})
	f.set(mention(f.b))
	f.want(f.b)
	f.manager.Slash("auditlog show").WantContains("up to date")
}
