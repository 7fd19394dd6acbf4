package settings_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/commands/settings"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

type fixture[T any] struct {
	*bottest.Bot
	t        testing.TB
	manager  *bottest.User
	replicas []framework.ServerSettings[T]
}

func start[T any](t testing.TB, c bottest.Config, plugins ...framework.Plugin) *fixture[T] {
	f := &fixture[T]{t: t}
	c.Options = fx.Invoke(func(s framework.ServerSettings[T]) {
		f.replicas = append(f.replicas, s)
		f.replicas = f.replicas[max(0, len(f.replicas)-max(c.Replicas, 1)):]
	})
	f.Bot = c.New(t, append(plugins, settings.Plugin)...)
	f.manager = f.User("manager", discord.PermissionManageGuild, discord.PermissionManageRoles)
	return f
}

func declaring[T any]() framework.Plugin {
	return framework.Plugin{Name: "demo", ServerSettings: framework.ServerSettingsOf[T]()}
}

func (f *fixture[T]) open(label string) *bottest.Message {
	f.t.Helper()
	return f.manager.Select(f.manager.Slash("settings"), label)
}

func (f *fixture[T]) enter(label, text string) *bottest.Message {
	f.t.Helper()
	return f.manager.Submit(f.manager.Click(f.open(label), "Edit"), bottest.Options{"value": text})
}

func (f *fixture[T]) want(want T) {
	f.t.Helper()
	for i, replica := range f.replicas {
		if got := replica.Get(snowflake.ID(f.GuildID)); !reflect.DeepEqual(got, want) {
			f.t.Errorf("replica %d reads %+v, want %+v", i, got, want)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func everywhere(t *testing.T, test func(*testing.T, bottest.Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, bottest.Config{}) })
	t.Run("replicas", func(t *testing.T) { test(t, bottest.Config{Database: bottest.Postgres(t), Replicas: 2}) })
}

var defaults = config{Thanks: "Thank you.", Remind: time.Hour}

func channelRef(c emulator.Channel) framework.ChannelRef {
	return framework.ChannelRef{ID: snowflake.ID(c.ID)}
}

func roleRefs(roles ...emulator.Role) (refs []framework.RoleRef) {
	for _, role := range roles {
		refs = append(refs, framework.RoleRef{ID: snowflake.ID(role.ID)})
	}
	return refs
}

func TestAManagerSetsWhatACommandNeeds(t *testing.T) {
	everywhere(t, func(t *testing.T, c bottest.Config) {
		f := start[config](t, c, reportsPlugin)
		desk, helper, member := f.Channel("desk"), f.Role("Helper"), f.User("member")
		member.Slash("report").WantPrivate().WantContains("**Channel**", "Manage Server", "</settings:", "`reports`")
		f.manager.Slash("settings").WantPrivate().WantContains("Channel\nNot set", "Thank you. (default)", "1h (default)")

		f.manager.Select(f.open("Channel"), desk.ID.String()).WantContains("Saved **Channel**", "<#"+desk.ID.String()+">")
		f.manager.Select(f.open("Helpers"), helper.ID.String())
		f.enter("Thanks", " *On it* ").WantContains(`\*On it\*`)
		form := f.manager.Click(f.open("Escalate"), "Edit")
		f.Restart()
		f.manager.Submit(form, bottest.Options{"value": "2 Days"}).WantContains("Escalate\n2d")
		f.want(config{channelRef(desk), roleRefs(helper), "*On it*", time.Hour, new(48 * time.Hour)})
		member.Slash("report").WantText(`\*On it\*`)
		f.LastMessage(desk.ID).WantContains("needs a moderator")
		if other := f.replicas[0].Get(1); !reflect.DeepEqual(other, defaults) {
			t.Errorf("another guild reads %+v", other)
		}

		f.manager.Click(f.open("Escalate"), "Reset").WantContains("Escalate\nNot set")
		f.enter("Thanks", " ").WantContains("Thank you. (default)")
		question := f.manager.Click(f.manager.Slash("settings"), "Reset all")
		f.want(config{channelRef(desk), roleRefs(helper), "Thank you.", time.Hour, nil})
		f.manager.Click(question, "Reset all")
		f.want(defaults)
	})
}

func TestBadValuesChangeNothingAndKeepTheDraft(t *testing.T) {
	f := start[config](t, bottest.Config{}, reportsPlugin)
	f.enter("Remind", "soon").WantContains("`Remind`", "length of time", "Nothing was changed")
	f.enter("Remind", "5s").WantContains("≥ 1m")
	f.enter("Escalate", "10m").WantContains("the reminder must come before")
	long := strings.Repeat("x", 4000)
	again := f.manager.Click(f.enter("Thanks", long).WantContains("≤ 200"), "Edit")
	if !strings.Contains(fmt.Sprint(emulator.Flatten(again.Modal().Components)), long) {
		t.Error("the form has lost what was typed")
	}
	f.want(defaults)
}

func TestChannelsAndRolesAreVetted(t *testing.T) {
	f := start[config](t, bottest.Config{}, reportsPlugin)
	muted := f.Channel("muted")
	check(t, f.Discord.SetOverwrite(muted.ID, emulator.Overwrite{ID: f.GuildID, Deny: emulator.SendMessages}))
	screen := f.open("Channel")
	for range 2 { // the refused pick does not stay ticked
		screen = f.manager.Select(screen, muted.ID.String()).WantContains("can't write", "Send Messages")
	}
	f.manager.Select(f.open("Helpers"), f.Role("Mod", discord.PermissionBanMembers).ID.String()).WantContains("too powerful", "Ban Members")
	f.manager = f.User("junior", discord.PermissionManageGuild)
	f.manager.Select(f.open("Helpers"), f.Role("Plain").ID.String()).WantContains("You need the Manage Roles")
	f.want(defaults)
}

func TestAFormerManagerIsRefused(t *testing.T) {
	f := start[config](t, bottest.Config{}, reportsPlugin)
	form := f.manager.Click(f.open("Thanks"), "Edit")
	check(t, f.Discord.UpdateMember(f.GuildID, f.manager.ID, func(m *emulator.Member) { m.Roles = nil }))
	f.manager.Submit(form, bottest.Options{"value": "Mine"}).WantContains("You need these permissions")
	f.want(defaults)
}

func TestManagersDoNotUndoEachOther(t *testing.T) {
	everywhere(t, func(t *testing.T, c bottest.Config) {
		f := start[config](t, c, reportsPlugin)
		values := map[string]string{"Thanks": "Noted", "Remind": "2h", "Escalate": "3h"}
		var submissions []func()
		for label, value := range values {
			manager := f.User(strings.ToLower(label), discord.PermissionManageGuild)
			form := manager.Click(manager.Select(manager.Slash("settings"), label), "Edit")
			submissions = append(submissions, func() { manager.NoWait().Submit(form, bottest.Options{"value": value}) })
		}
		for _, submit := range submissions {
			submit()
		}
		f.Settle()
		f.want(config{Thanks: "Noted", Remind: 2 * time.Hour, Escalate: new(3 * time.Hour)})
	})
}

func TestAChangeReachesOtherReplicasByItself(t *testing.T) {
	var system *framework.CommandSystem
	var readers []framework.ServerSettings[config]
	b := bottest.Config{Database: bottest.Postgres(t), Replicas: 2, Options: fx.Invoke(func(s *framework.CommandSystem, r framework.ServerSettings[config]) {
		system, readers = s, append(readers, r)
	})}.New(t, reportsPlugin)
	guild := snowflake.ID(b.GuildID)
	check(t, system.ChangeSettings(t.Context(), "", guild, "reports", map[string][]string{"thanks": {"Ta"}}))
	limit := time.After(time.Minute)
	for poll := time.Tick(time.Millisecond); readers[0].Get(guild).Thanks != "Ta"; { // Settle would fetch it
		select {
		case <-poll:
		case <-limit:
			t.Fatal("the other replica never heard")
		}
	}
}

func TestWhatIsDeletedReadsAsUnset(t *testing.T) {
	everywhere(t, func(t *testing.T, c bottest.Config) {
		f := start[config](t, c, reportsPlugin)
		desk, a, b := f.Channel("desk"), f.Role("A"), f.Role("B")
		f.Set("reports", bottest.Options{"channel": desk, "helpers": []emulator.Role{a, b}})
		check(t, f.Discord.SetOverwrite(desk.ID, emulator.Overwrite{ID: f.GuildID, Deny: emulator.ViewChannel}))
		check(t, f.Discord.DeleteRole(f.GuildID, a.ID))
		f.Settle()
		f.want(config{channelRef(desk), roleRefs(b), "Thank you.", time.Hour, nil}) // hidden is not deleted

		check(t, f.Discord.DeleteChannel(desk.ID))
		f.Settle()
		f.manager.Slash("report").WantContains("yet to set")
		f.manager.Slash("settings").WantContains("Not set\n⚠️ A channel", "<@&"+b.ID.String()+">\n⚠️ A role")

		f.Stop()
		check(t, f.Discord.DeleteRole(f.GuildID, b.ID))
		f.Start()
		f.want(defaults)
	})
}

func TestARoleIsWithheldWhileItIsTooPowerful(t *testing.T) {
	everywhere(t, func(t *testing.T, c bottest.Config) {
		f := start[config](t, c, reportsPlugin)
		a, b := f.Role("A"), f.Role("B")
		f.Set("reports", bottest.Options{"helpers": []emulator.Role{a, b}})
		wantHelpers := func(roles ...emulator.Role) {
			t.Helper()
			f.Settle()
			f.want(config{Helpers: roleRefs(roles...), Thanks: "Thank you.", Remind: time.Hour})
		}
		check(t, f.Discord.UpdateRole(f.GuildID, a.ID, func(r *emulator.Role) { r.Permissions = emulator.ManageRoles }))
		wantHelpers(b)
		check(t, f.Discord.SetOverwrite(f.ChannelID, emulator.Overwrite{ID: b.ID, Allow: emulator.ManageMessages}))
		wantHelpers()
		f.manager.Slash("settings").WantContains("Not set\n⚠️ <@&" + a.ID.String() + "> has become too powerful")

		f.Stop()
		check(t, f.Discord.UpdateRole(f.GuildID, a.ID, func(r *emulator.Role) { r.Permissions = 0 }))
		f.Start()
		wantHelpers(a)
		check(t, f.Discord.DeleteRole(f.GuildID, b.ID))
		wantHelpers(a)
		f.manager.Slash("settings").WantContains("A role that was chosen has been deleted")
	})
}

func TestValuesSurviveChangesToTheStruct(t *testing.T) {
	type first struct {
		Alarm  string               `desc:"x"`
		Spare  string               `desc:"x"`
		Limit  int                  `desc:"x"`
		Topics []string             `desc:"x" choices:"a,b"`
		Where  framework.ChannelRef `desc:"x"`
	}
	type second struct {
		Escalate time.Duration `desc:"x" formerly:"alarm"`
		Limit    int           `desc:"x" max:"5" default:"3"`
		Topics   []string      `desc:"x" choices:"b,c"`
		Where    int64         `desc:"x"`
		Added    bool          `desc:"x" default:"true"`
	}
	var old framework.ServerSettings[first]
	var now framework.ServerSettings[second]
	before, after := declaring[first](), declaring[second]()
	before.Options, after.Options = fx.Populate(&old), fx.Populate(&now)
	b := bottest.New(t, before)
	b.Set("demo", bottest.Options{"alarm": "2h", "spare": "kept", "limit": 9, "topics": []string{"a", "b"}, "where": b.ChannelID})
	b.Restart(after)
	if got := now.Get(snowflake.ID(b.GuildID)); !reflect.DeepEqual(got, second{2 * time.Hour, 3, []string{"b"}, 0, true}) {
		t.Errorf("the new release reads %+v", got)
	}
	b.Set("demo", bottest.Options{"added": false})
	b.Restart(before)
	if got := old.Get(snowflake.ID(b.GuildID)); got.Spare != "kept" || got.Limit != 9 || len(got.Topics) != 2 || !got.Where.IsSet() {
		t.Errorf("after a rollback the old release reads %+v", got)
	}
}

func TestChoicesListsAndTranslations(t *testing.T) {
	type kinds struct {
		Loud   bool     `label:"demo.loud" desc:"x" default:"true"`
		Level  int      `desc:"x" choices:"1=demo.low,2=High" default:"1"`
		Topics []string `desc:"x" choices:"a,b,c" default:"a,b"`
		Words  []string `desc:"x"`
		Rate   float64  `desc:"x"`
	}
	demo := declaring[kinds]()
	demo.Translations = fstest.MapFS{
		"en-US.toml": {Data: []byte("[demo]\nloud = 'Noisy'\nlow = 'Low'")}, "de.toml": {Data: []byte("[demo]\nloud = 'Laut'\nlow = 'Leise'")},
	}
	f := start[kinds](t, bottest.Config{}, demo)
	f.want(kinds{Loud: true, Level: 1, Topics: []string{"a", "b"}})
	f.manager.Speaking(discord.LocaleGerman).Slash("settings").WantContains("Laut\nOn", "Leise")
	f.manager.Select(f.open("Noisy"), "Off")
	f.manager.Select(f.open("Level"), "High").WantContains("Level\nHigh")
	f.manager.Select(f.open("Topics"))
	f.enter("Words", "spam \r\n\r\nham\nspam\n")
	f.enter("Rate", "1,5")
	f.want(kinds{Level: 2, Words: []string{"spam", "ham"}, Rate: 1.5})
}

func TestLongValuesFitTheScreen(t *testing.T) {
	type wordy struct {
		A, B, C, D, E, F, G string              `desc:"x" style:"paragraph"`
		Roles               []framework.RoleRef `desc:"x"`
	}
	f := start[wordy](t, bottest.Config{}, declaring[wordy](), reportsPlugin)
	values, roles := bottest.Options{}, []emulator.Role{}
	for _, name := range "abcdefg" {
		values[string(name)] = strings.Repeat("*", 4000)
	}
	for i := range 25 {
		roles = append(roles, f.Role(fmt.Sprint(i)))
	}
	values["roles"] = roles
	f.Set("demo", values)
	page := f.manager.Select(f.manager.Slash("settings").WantContains("`demo`", "`reports`"), "demo")
	f.manager.Click(f.manager.Select(page, "A"), "Edit").Modal()
	f.manager.Select(f.manager.Slash("settings", bottest.Options{"plugin": " DEMO"}), "Roles").WantContains(roles[24].ID.String())
	f.manager.Slash("settings", bottest.Options{"plugin": "nope"}).WantContains("No plugin of that name")
}

func TestChangesAreAudited(t *testing.T) {
	var db *bun.DB
	f := start[config](t, bottest.Config{}, reportsPlugin, publisher.Plugin, auditlog.Plugin, framework.Plugin{Name: "db", Options: fx.Populate(&db)})
	log := f.Channel("log")
	f.manager.Slash("auditlog set", bottest.Options{"channels": log.ID.String()})
	f.enter("Remind", "90 min")
	f.Skip(time.Minute)
	f.LastMessage(log.ID).WantContains("<@" + f.manager.ID.String() + "> changed **Remind** of `reports` from 1h to 1h30m")

	_, err := db.ExecContext(t.Context(), "CREATE TRIGGER refuse BEFORE INSERT ON publisher_entries BEGIN SELECT RAISE(ABORT, 'no'); END")
	check(t, err)
	f.enter("Remind", "2h").WantContains("Saved **Remind**", "couldn't write this change to the audit log")
	f.want(config{Thanks: "Thank you.", Remind: 2 * time.Hour})
}

type neverValid struct {
	Limit int `desc:"x"`
}

func (neverValid) Validate() error { return fmt.Errorf("too low") }

func TestMistakesStopTheStart(t *testing.T) {
	type wrong struct {
		Bare    string
		Role    discord.Role           `desc:"x"`
		Duty    framework.RoleRef      `desc:"x" bot:"post"`
		Limit   int                    `desc:"x" max:"3" default:"4"`
		Renamed int                    `desc:"x" formerly:"limit"`
		Many    []framework.ChannelRef `desc:"x" max:"26"`
	}
	invalid := declaring[neverValid]()
	invalid.Name, invalid.Options = "strict", fx.Invoke(func(s framework.ServerSettings[neverValid]) { s.Needs("limt") })
	err := bottest.Config{}.StartError(t, declaring[wrong](), invalid)
	for _, want := range []string{
		"plugin demo: ServerSettings: field Bare: it needs a description", "field Role: type discord.Role", `field Duty: bot:"post"`,
		`field Limit: default:"4"`, `field Renamed: field Limit already`, "field Many: min and max", "plugin strict: ServerSettings: Validate", `"limt"`,
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in: %v", want, err)
		}
	}
}

func TestABotWithoutSettingsSaysSo(t *testing.T) {
	b := bottest.New(t, settings.Plugin)
	b.Owner().Slash("settings").WantContains("No plugin")
	if slices.ContainsFunc(b.Discord.Requests(), func(r emulator.Request) bool { return strings.HasPrefix(r.Path, "/guilds") }) {
		t.Error("it asked about the guild")
	}
}
