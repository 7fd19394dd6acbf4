package framework_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type lossy struct{ hidden int }

func (l lossy) Kind() string { return "test.lossy" + strings.Repeat("!", l.hidden) }

type crowded struct {
	A, B, C, D, E, F string `label:"Text"`
}

func (crowded) Kind() string { return "test.crowded" }

type otherCommand struct{ commandFunc }

func wantStartError(t *testing.T, plugins []framework.Plugin, parts ...string) {
	t.Helper()
	wantError(t, bottest.Config{}.StartError(t, plugins...), parts...)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func TestAllDeclarationMistakesAreReportedTogether(t *testing.T) {
	t.Parallel()
	type options struct {
		Bare   string
		Map    map[string]int `desc:"d"`
		Range  int            `desc:"d" min:"5" max:"1"`
		Choice int            `desc:"d" choices:"one"`
		Long   string         `desc:"d" max:"7000"`
		Preset int            `desc:"d" max:"3" default:"4"`
	}
	suggest := func(context.Context, *framework.AutocompleteEvent, options) ([]framework.Choice[string], error) {
		return nil, nil
	}
	other := framework.Plugin{Name: "other", Commands: []any{func() otherCommand {
		return otherCommand{func(generator) routes { return routes{saying("taken", "x"), framework.Button(echoNote)} }}
	}}}
	wantStartError(t, []framework.Plugin{pluginOf(
		framework.Slash("bad", "d", func(context.Context, slash, options) error { return nil },
			framework.Autocomplete("nope", suggest), framework.Autocomplete("range", suggest)),
		saying("Capital", "x"),
		saying("taken", "x").Formerly("old").Cooldown(0, time.Second, framework.PerUser).Timeout(time.Hour),
		framework.Group("a", "d", saying("b", "x").NSFW(), framework.Group("c", "d", framework.Group("d", "d", saying("e", "x")))),
		framework.Button(echoNote),
		framework.Button(func(context.Context, click, lossy) error { return nil }),
		framework.Modal(func(context.Context, *framework.ModalEvent, crowded) error { return nil }),
		framework.On(func(context.Context, gateway.EventMessageReactionAdd) error { return nil }),
	), other},
		"plugin test: /bad: field Bare: it needs a description", "field Map: type map[string]int", "field Range: min is above max",
		`choice "one"`, "6000", "field Preset: default", `no option "nope"`, `do not fit option "range"`, "Capital",
		"Formerly applies only", "Cooldown needs", "Timeout is 1h", "/a b: DefaultPermissions", "a c d",
		"plugin other: /taken: plugin test already has", `plugin test already routes the kind "test.note"`,
		"field hidden: it must be exported", "test.crowded", "IntentGuildMessageReactions")
}

func TestMistakesInPluginsNameThem(t *testing.T) {
	t.Parallel()
	wantStartError(t, []framework.Plugin{
		{Name: "twin"}, {Name: "twin"}, {Name: "Bad Name"}, {Name: "needy", Requires: []string{"absent"}}, {Name: "odd", Commands: []any{42}},
	}, "plugin twin: the bot has two", `"Bad Name"`, "plugin needy: it requires the plugin absent", "plugin odd: Commands[0]")
	wantStartError(t, []framework.Plugin{{Name: "hungry", Commands: []any{func(*strings.Builder) commandFunc { return nil }}}},
		"plugin hungry", "*strings.Builder")
}
