package commandset_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/disgoorg/snowflake/v2"

	cs "github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

type (
	texts  = map[string]string
	guilds = map[snowflake.ID][]cs.Command
)

func slash(name string, options ...cs.Option) cs.Command {
	return cs.Command{Name: name, Description: "d", Options: options}
}

func option(kind int, name string, options ...cs.Option) cs.Option {
	return cs.Option{Type: kind, Name: name, Description: "d", Options: options}
}

func list(commands ...cs.Command) []cs.Command { return commands }

func global(commands ...cs.Command) cs.Set { return cs.Set{Global: commands} }

func wantChanges(t *testing.T, got, want string) {
	t.Helper()
	if got != "["+want+"]" {
		t.Errorf("got %s, want [%s]", got, want)
	}
}

func TestEveryFieldIsNoticedWhenSetAndWhenRemoved(t *testing.T) {
	plain := func() cs.Command {
		size := option(cs.OptionInteger, "size")
		size.Choices = []cs.Choice{{Name: "big", Value: int64(1<<53 - 1)}}
		return slash("c", option(cs.OptionGroup, "g", option(cs.OptionSubcommand, "s",
			option(cs.OptionString, "text"), option(cs.OptionNumber, "n"), option(cs.OptionChannel, "where"), option(cs.OptionAttachment, "file"), size)))
	}
	const in = "options.g.options.s.options"
	type edit = func(c *cs.Command, o []cs.Option)
	database := dbtest.SQLite(t)
	for _, c := range []struct {
		field string
		edit  edit
	}{
		{"description", func(c *cs.Command, _ []cs.Option) { c.Description = "D" }},
		{"name_localizations", func(c *cs.Command, _ []cs.Option) { c.NameLocalizations = texts{"de": "k", "fr": "c"} }},
		{"description_localizations", func(c *cs.Command, _ []cs.Option) { c.DescriptionLocalizations = texts{"de": "<&>"} }},
		{"default_member_permissions", func(c *cs.Command, _ []cs.Option) { c.DefaultMemberPermissions = new("0") }},
		{"default_member_permissions", func(c *cs.Command, _ []cs.Option) { c.DefaultMemberPermissions = new("8") }},
		{"contexts", func(c *cs.Command, _ []cs.Option) { c.Contexts = []int{0} }},
		{"contexts, integration_types", func(c *cs.Command, _ []cs.Option) { c.IntegrationTypes = []int{0, 1} }},
		{"integration_types", func(c *cs.Command, _ []cs.Option) { c.IntegrationTypes, c.Contexts = []int{1}, []int{0, 1} }},
		{"nsfw", func(c *cs.Command, _ []cs.Option) { c.NSFW = true }},
		{"options", func(c *cs.Command, _ []cs.Option) { c.Options = nil }},
		{in, func(_ *cs.Command, o []cs.Option) { o[0], o[1] = o[1], o[0] }},
		{in, func(_ *cs.Command, o []cs.Option) { o[0].Name = "words" }},
		{in + ".text.type", func(_ *cs.Command, o []cs.Option) { o[0].Type = cs.OptionUser }},
		{in + ".text.description", func(_ *cs.Command, o []cs.Option) { o[0].Description = "e" }},
		{in + ".text.name_localizations", func(_ *cs.Command, o []cs.Option) { o[0].NameLocalizations = texts{"de": "x"} }},
		{in + ".text.description_localizations", func(_ *cs.Command, o []cs.Option) { o[0].DescriptionLocalizations = texts{"de": "x"} }},
		{in + ".text.required", func(_ *cs.Command, o []cs.Option) { o[0].Required = true }},
		{in + ".text.autocomplete", func(_ *cs.Command, o []cs.Option) { o[0].Autocomplete = true }},
		{in + ".text.min_length", func(_ *cs.Command, o []cs.Option) { o[0].MinLength = new(1) }},
		{in + ".text.max_length", func(_ *cs.Command, o []cs.Option) { o[0].MaxLength = new(6000) }},
		{in + ".text.choices", func(_ *cs.Command, o []cs.Option) { o[0].Choices = []cs.Choice{{Name: "none", Value: ""}} }},
		{in + ".n.min_value", func(_ *cs.Command, o []cs.Option) { o[1].MinValue = new(0.0) }},
		{in + ".n.max_value", func(_ *cs.Command, o []cs.Option) { o[1].MaxValue = new(0.1) }},
		{in + ".where.channel_types", func(_ *cs.Command, o []cs.Option) { o[2].ChannelTypes = []int{0, 5} }},
		{in + ".file.file_types", func(_ *cs.Command, o []cs.Option) { o[3].FileTypes = []string{".PDF", "image"} }},
		{in + ".size.choices", func(_ *cs.Command, o []cs.Option) { o[4].Choices[0].Name = "huge" }},
		{in + ".size.choices.big.value", func(_ *cs.Command, o []cs.Option) { o[4].Choices[0].Value = int64(1<<53 - 2) }},
		{in + ".size.choices.big.name_localizations", func(_ *cs.Command, o []cs.Option) { o[4].Choices[0].NameLocalizations = texts{"de": "groß"} }},
	} {
		t.Run(c.field, func(t *testing.T) {
			d, edited := newDiscord(t, database), plain()
			c.edit(&edited, edited.Options[0].Options[0].Options)
			if errs := cs.Check(edited); errs != nil {
				t.Fatal(errs)
			}
			wantChanges(t, d.sync(t, global(plain()), "global"), "added /c")
			wantChanges(t, d.sync(t, global(edited), "global"), "changed /c ("+c.field+")")
			wantChanges(t, d.sync(t, global(plain()), "global"), "changed /c ("+c.field+")")
		})
	}
}

func TestDiscordsSpellingIsNoDifference(t *testing.T) {
	d := newDiscord(t, dbtest.SQLite(t))
	d.seed(t, "global", `[
		{"id":"1","type":3,"name":"Quote","description":"","default_member_permissions":null,"dm_permission":false},
		{"id":"2","name":"c","description":"d","contexts":null,"integration_types":[0],"name_localizations":null,"new_field":1,
		 "options":[{"type":3,"name":"t","description":"d","required":false,"choices":[],"description_localizations":{}}]}]`)
	command := slash("c", option(cs.OptionString, "t"))
	command.Description, command.Options[0].MinLength = "d ", new(0)
	wantChanges(t, d.sync(t, global(command, cs.Command{Type: cs.MessageMenu, Name: "Quote", Contexts: []int{0}})), "")
}

func TestUnknownShapesSurvive(t *testing.T) {
	const entryPoint = `{"description":"Play","handler":2,"id":"7","name":"launch","type":4}`
	const future = `{"name":"c","options":{"a":1},"type":9}`
	d := newDiscord(t, dbtest.SQLite(t))
	d.seed(t, "global", "["+entryPoint+","+future+`,
		{"type":1,"name":"c","description":"d","options":[{"type":99,"name":"t","description":"d","min_value":"x","min_length":[1],"choices":[{"value":{}},3]}]},
		{"type":2,"name":"c"}]`)
	wantChanges(t, d.sync(t, global(slash("c", option(cs.OptionUser, "t"))), "global"),
		`changed /c (options.t.choices, options.t.min_length, options.t.min_value, options.t.type) removed user command "c"`)
	if !strings.HasSuffix(d.lastBody, entryPoint+","+future+"]") {
		t.Errorf("sent %s", d.lastBody)
	}
}

func TestScopes(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		d, a, b := newDiscord(t, url), slash("a"), slash("b")
		a.Contexts, a.IntegrationTypes = []int{1}, []int{1}
		wantChanges(t, d.sync(t, cs.Set{Global: list(b), Guilds: guilds{1: list(a)}}, "global", "1"), "added /b added /a in guild 1")
		if strings.Contains(d.lastBody, "contexts") || strings.Contains(d.lastBody, "integration_types") {
			t.Errorf("a guild was sent %s", d.lastBody)
		}

		other := d.Syncer
		other.ApplicationID = 5
		if changes, err := other.Diff(t.Context(), global(b)); err != nil || changes != nil {
			t.Errorf("another application sees %v, %v", changes, err)
		}

		d.DevGuild = 2
		own := cs.Command{Name: "b", Description: "own"}
		wantChanges(t, d.sync(t, cs.Set{Global: list(a, b), Guilds: guilds{2: list(own), 3: list(a)}}, "2"), "added /a in guild 2 added /b in guild 2")
		if !strings.Contains(d.lastBody, `"own"`) {
			t.Errorf("the development guild was sent %s", d.lastBody)
		}

		d.DevGuild = 0
		wantChanges(t, d.sync(t, global(a, b), "global", "1", "2"), "added /a removed /a in guild 1 removed /a in guild 2 removed /b in guild 2")
		d.seed(t, "1", `[{"name":"x"}]`)
		wantChanges(t, d.sync(t, global(a, b)), "") // cleared guilds are no longer asked
	})
}

func TestGuildsAreRememberedWithoutASuccessfulWrite(t *testing.T) {
	d := newDiscord(t, dbtest.SQLite(t))
	d.seed(t, "1", `[{"name":"a","description":"d"}]`)
	d.seed(t, "3", `[{"name":"a","description":"d"}]`)
	if _, err := d.Diff(t.Context(), cs.Set{Guilds: guilds{3: list(slash("a"))}}); err != nil {
		t.Fatal(err)
	}
	d.loseReply = true
	if _, err := d.Sync(t.Context(), cs.Set{Guilds: guilds{1: list(slash("a")), 2: list(slash("a"))}}); !strings.Contains(fmt.Sprint(err), "writing the commands of guild 2") {
		t.Fatalf("got %v", err)
	}
	d.loseReply = false
	wantChanges(t, d.sync(t, cs.Set{}, "1", "2"), "removed /a in guild 1 removed /a in guild 2")
}

func TestGuildsThatTheBotHasLeftBlockNothing(t *testing.T) {
	d, a, b := newDiscord(t, dbtest.SQLite(t)), list(slash("a")), list(slash("b"))
	d.sync(t, cs.Set{Guilds: guilds{1: a, 2: a, 3: a}}, "1", "2", "3")
	d.refuse = map[string]int{"1": http.StatusForbidden, "2": http.StatusNotFound}
	set := cs.Set{Guilds: guilds{2: b, 3: b}}
	wantChanges(t, d.sync(t, set, "3"), "removed /a in guild 3 added /b in guild 3")

	d.log.Reset()
	d.sync(t, set)
	if log := d.log.String(); strings.Contains(log, "guild=1") || !strings.Contains(log, "guild=2") {
		t.Errorf("only the guild that is still declared should be tried again:\n%s", log)
	}

	d.DevGuild = 1
	if _, err := d.Sync(t.Context(), set); !strings.Contains(fmt.Sprint(err), "invite the bot to the guild in DEV_GUILD_ID") {
		t.Errorf("got %v", err)
	}
}

func TestFailuresLoseNoCommand(t *testing.T) {
	d, a := newDiscord(t, dbtest.SQLite(t)), slash("a")
	d.sync(t, cs.Set{Guilds: guilds{1: list(a), 2: list(a)}}, "1", "2")

	d.refuse = map[string]int{"global": http.StatusForbidden}
	if changes, err := d.Sync(t.Context(), global(a)); err == nil || changes != nil || len(d.lists["1"]) != 1 {
		t.Errorf("with the global list refused: %v, %v", changes, err)
	}
	d.refuse = map[string]int{"1": http.StatusBadRequest}
	changes, err := d.Sync(t.Context(), global(a))
	if !strings.Contains(fmt.Sprint(err), "guild 1") {
		t.Errorf("got %v", err)
	}
	wantChanges(t, fmt.Sprint(changes), "added /a removed /a in guild 2")
	clear(d.refuse)
	wantChanges(t, d.sync(t, global(a), "1"), "removed /a in guild 1")

	d.DevGuild = 1
	_, err = d.Sync(t.Context(), cs.Set{Global: many(100, cs.Slash), Guilds: guilds{1: list(a)}})
	if !strings.Contains(fmt.Sprint(err), "101 slash commands") {
		t.Errorf("got %v", err)
	}
}
