package commandset_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	cs "github.com/buttonwood-go/buttonwood/framework/internal/commandset"
)

func times[T any](n int, build func(name string) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = build("n" + strconv.Itoa(i))
	}
	return items
}

func many(n, kind int) []cs.Command {
	return times(n, func(name string) cs.Command { return cs.Command{Type: kind, Name: name} })
}

func long(n int) string { return strings.Repeat("é", n) }

// with returns /c with the one option o.
func with(o cs.Option) cs.Command {
	o.Name, o.Description = "o", "d"
	return slash("c", o)
}

func choosing(kind int, values ...any) cs.Command {
	o := cs.Option{Type: kind}
	for _, v := range values {
		o.Choices = append(o.Choices, cs.Choice{Name: "n", Value: v})
	}
	return with(o)
}

func localized(name string, names texts) cs.Option {
	return cs.Option{Type: cs.OptionUser, Name: name, Description: "d", NameLocalizations: names}
}

func users(n int) []cs.Option {
	return times(n, func(name string) cs.Option { return option(cs.OptionUser, name) })
}

// sized returns a command of 7,907 + n characters, of which n are in its longest description.
func sized(n int) cs.Command {
	choices := func(n int) []cs.Choice {
		return slices.Repeat([]cs.Choice{{Name: "n", NameLocalizations: texts{"de": long(100), "fr": long(50)}, Value: long(100)}}, n)
	}
	return cs.Command{Name: "c", Description: "d", DescriptionLocalizations: texts{"de": long(n)}, Options: []cs.Option{
		{Type: cs.OptionString, Name: "a", Description: long(100), Choices: choices(25)},
		{Type: cs.OptionString, Name: "b", Description: long(4), Choices: choices(14)},
	}}
}

func TestCheckAcceptsCommandsAtTheLimits(t *testing.T) {
	for i, command := range []cs.Command{
		{Name: long(32), Description: long(100), NameLocalizations: texts{"hi": "नमस्ते", "th": "สวัสดี", "ja": "日本", "fr": "lʼa_b-2"}},
		{Type: cs.UserMenu, Name: "High Five!", Contexts: []int{0, 1, 2}, IntegrationTypes: []int{0, 1}, DefaultMemberPermissions: new("0")},
		slash("c", users(25)...),
		slash("c", option(cs.OptionSubcommand, "s", users(25)...), option(cs.OptionGroup, "g", option(cs.OptionSubcommand, "s"))),
		slash("c", localized("a", texts{"de": "x", "fr": "a"}), localized("b", texts{"fr": "x"})),
		choosing(cs.OptionInteger, int64(1<<53-1), int64(1-1<<53)),
		choosing(cs.OptionNumber, float64(1<<53), 0.5, int64(1)),
		with(cs.Option{Type: cs.OptionString, MinLength: new(0), MaxLength: new(6000), Autocomplete: true}),
		with(cs.Option{Type: cs.OptionAttachment, FileTypes: []string{"image", ".PDF", ".tar.gz"}}),
		sized(93),
	} {
		if errs := cs.Check(command); errs != nil {
			t.Errorf("command %d: %v", i, errs)
		}
	}
}

func TestCheckNamesThePlaceAndTheLimit(t *testing.T) {
	required := cs.Option{Type: cs.OptionUser, Name: "r", Description: "d", Required: true}
	sub := option(cs.OptionSubcommand, "s")
	for want, command := range map[string]cs.Command{
		"/: name is empty":                         slash(""),
		"name has 33 characters; the limit is 32":  slash(long(33)),
		`name "É" must be in lower case`:           slash("É"),
		`name "a b" may hold only`:                 slash("a b"),
		"/c: description is empty":                 {Name: "c", Description: " "},
		"description has 101 characters":           {Name: "c", Description: long(101)},
		"description is not valid UTF-8":           {Name: "c", Description: "\xff"},
		`name in de "K" must be in lower case`:     {Name: "c", Description: "d", NameLocalizations: texts{"de": "K"}},
		"description in de has 101 characters":     {Name: "c", Description: "d", DescriptionLocalizations: texts{"de": long(101)}},
		`"de-DE", which is not one of Discord's`:   {Name: "c", Description: "d", NameLocalizations: texts{"de-DE": "k"}},
		"not a decimal bit set":                    {Name: "c", Description: "d", DefaultMemberPermissions: new("-1")},
		"context 3 is not one of [0 1 2]":          {Name: "c", Description: "d", Contexts: []int{3}},
		"integration type 0 is listed twice":       {Name: "c", Description: "d", IntegrationTypes: []int{0, 0}},
		"needs the user install":                   {Name: "c", Description: "d", Contexts: []int{2}},
		"type 4 cannot be declared":                {Type: 4, Name: "c"},
		`user command "U": a context menu command`: {Type: cs.UserMenu, Name: "U", Description: "d"},
		"cannot have options":                      {Type: cs.MessageMenu, Name: "M", Options: users(1)},
		"name in fr has 33 characters":             {Type: cs.MessageMenu, Name: "M", NameLocalizations: texts{"fr": long(33)}},
		"8001 characters; the limit is 8000":       sized(94),

		"/c s: there are 26 options; the limit is 25":          slash("c", option(cs.OptionSubcommand, "s", users(26)...)),
		`/c g s option "X": name "X" must be in lower case`:    slash("c", option(cs.OptionGroup, "g", option(cs.OptionSubcommand, "s", option(cs.OptionUser, "X")))),
		`two options are named "s"`:                            slash("c", sub, sub),
		`option "a" in de, "b", is also a name of option "b"`:  slash("c", localized("a", texts{"de": "b"}), localized("b", nil)),
		`option "b" in de, "x", is also a name of option "a"`:  slash("c", localized("a", texts{"de": "x"}), localized("b", texts{"de": "x"})),
		`a required option must come before the optional "n0"`: slash("c", users(1)[0], required),
		"plain options cannot stand beside":                    slash("c", sub, required),
		"a group can hold only subcommands":                    slash("c", option(cs.OptionGroup, "g", option(cs.OptionGroup, "h"))),
		"a subcommand cannot hold":                             slash("c", option(cs.OptionSubcommand, "s", sub)),

		"option type 12 is not":                 with(cs.Option{Type: 12}),
		"cannot be required":                    with(cs.Option{Type: cs.OptionSubcommand, Required: true}),
		"can hold options":                      with(cs.Option{Type: cs.OptionUser, Options: users(1)}),
		"can have autocomplete":                 with(cs.Option{Type: cs.OptionUser, Autocomplete: true}),
		"both choices and autocomplete":         with(cs.Option{Type: cs.OptionString, Autocomplete: true, Choices: []cs.Choice{{Name: "n", Value: "v"}}}),
		"minimum or maximum value":              with(cs.Option{Type: cs.OptionString, MinValue: new(1.0)}),
		"minimum or maximum length":             with(cs.Option{Type: cs.OptionInteger, MaxLength: new(1)}),
		"can have channel types":                with(cs.Option{Type: cs.OptionRole, ChannelTypes: []int{0}}),
		"can have file types":                   with(cs.Option{Type: cs.OptionRole, FileTypes: []string{".a"}}),
		"minimum length -1 is outside 0":        with(cs.Option{Type: cs.OptionString, MinLength: new(-1)}),
		"minimum length 6001 is outside":        with(cs.Option{Type: cs.OptionString, MinLength: new(6001)}),
		"maximum length 0 is outside 1":         with(cs.Option{Type: cs.OptionString, MaxLength: new(0)}),
		"maximum length 6001 is outside":        with(cs.Option{Type: cs.OptionString, MaxLength: new(6001)}),
		"above maximum length 1":                with(cs.Option{Type: cs.OptionString, MinLength: new(2), MaxLength: new(1)}),
		"minimum 2 is above maximum 1":          with(cs.Option{Type: cs.OptionNumber, MinValue: new(2.0), MaxValue: new(1.0)}),
		"minimum 0.5 is not a whole number":     with(cs.Option{Type: cs.OptionInteger, MinValue: new(0.5)}),
		"maximum NaN is outside":                with(cs.Option{Type: cs.OptionNumber, MaxValue: new(math.NaN())}),
		"channel type 9 is not one of":          with(cs.Option{Type: cs.OptionChannel, ChannelTypes: []int{9}}),
		`file type "pdf" must be`:               with(cs.Option{Type: cs.OptionAttachment, FileTypes: []string{"pdf"}}),
		"11 file types; the limit is 10":        with(cs.Option{Type: cs.OptionAttachment, FileTypes: times(11, func(n string) string { return "." + n })}),
		`choice "": name is empty`:              with(cs.Option{Type: cs.OptionString, Choices: []cs.Choice{{Value: "v"}}}),
		"can have choices":                      choosing(cs.OptionBoolean, true),
		"26 choices; the limit is 25":           choosing(cs.OptionString, times(26, func(n string) any { return n })...),
		"101 characters in its value":           choosing(cs.OptionString, long(101)),
		"outside ±9007199254740991":             choosing(cs.OptionInteger, int64(1<<53)),
		"outside ±9007199254740992":             choosing(cs.OptionNumber, -1e16),
		"a value of type string does not fit":   choosing(cs.OptionInteger, "1"),
		"a value of type int64 does not fit":    choosing(cs.OptionString, int64(1)),
		`choice "n": a value of type <nil> doe`: choosing(cs.OptionNumber, nil),
	} {
		if errs := cs.Check(command); len(errs) != 1 || !strings.Contains(errs[0].Error(), want) {
			t.Errorf("got %q, want one error with %q", errs, want)
		}
	}
	if errs := cs.Check(cs.Command{Name: "C", Options: []cs.Option{{Type: cs.OptionUser}}}); len(errs) != 4 {
		t.Errorf("got %q, want all four mistakes", errs)
	}
}

func TestCheckCounts(t *testing.T) {
	full := slices.Concat(many(100, cs.Slash), many(15, cs.UserMenu), many(15, cs.MessageMenu))
	if errs := cs.CheckCounts(cs.Set{Global: full, Guilds: guilds{1: full}}); errs != nil {
		t.Error(errs)
	}
	got := fmt.Sprintf("%q", cs.CheckCounts(cs.Set{Global: many(101, 0), Guilds: guilds{
		0: nil, 1: many(16, cs.UserMenu), 2: many(16, cs.MessageMenu), 3: slices.Concat(many(1, 0), many(1, cs.Slash)),
	}}))
	want := fmt.Sprintf("%q", []string{
		"the global commands: there are 101 slash commands; the limit is 100",
		"guild commands: 0 is not a guild ID",
		"the commands of guild 1: there are 16 user commands; the limit is 15",
		"the commands of guild 2: there are 16 message commands; the limit is 15",
		"the commands of guild 3: /n0 is declared more than once",
	})
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
