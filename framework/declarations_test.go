package framework_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type mute struct {
	For    time.Duration `desc:"d" label:"For" min:"1m" max:"28d"`
	Reason string        `desc:"d" label:"Reason" default:""`
	Case   *snowflake.ID `desc:"d" label:"Case"`
}

func (mute) Kind() string { return "test.mute" }

func TestEmptyDefaultsDurationRangesAndIDs(t *testing.T) {
	t.Parallel()
	say := func(ctx context.Context, e *framework.Event, m mute) error {
		return e.Say(ctx, fmt.Sprintf("%s %q", m.For, m.Reason))
	}
	b := bottest.New(t, pluginOf(
		framework.Slash("mute", "d", func(ctx context.Context, e slash, m mute) error { return say(ctx, e.Event, m) }),
		command("form", func(ctx context.Context, e slash) error { return e.OpenModal(ctx, "Mute", mute{}) }),
		framework.Modal(func(ctx context.Context, e *framework.ModalEvent, m mute) error { return say(ctx, e.Event, m) }),
	))
	ann := b.Owner()
	for _, enter := range []func(bottest.Options) *bottest.Message{
		func(o bottest.Options) *bottest.Message { return ann.Slash("mute", o) },
		func(o bottest.Options) *bottest.Message { return ann.Submit(ann.Slash("form"), o) },
	} {
		enter(bottest.Options{"for": "28d"}).WantText(`672h0m0s ""`)
		for _, outside := range []string{"29d", "59s", "-5m"} {
			enter(bottest.Options{"for": outside}).WantPrivate().WantContains("out of range (1m – 28d)")
		}
		for _, noID := range []string{"null", "0"} {
			enter(bottest.Options{"for": "1m", "case": noID}).WantPrivate().WantContains("can't make sense")
		}
	}
}

// holder is a payload with one field of any type.
type holder[T any] struct{ Field T }

func (holder[T]) Kind() string { return "test.holder" }

type holderForm[T any] struct {
	Field T
	Text  string `label:"Text"`
}

func (holderForm[T]) Kind() string { return "test.holder-form" }

func holding[T any]() []framework.Plugin {
	return []framework.Plugin{pluginOf(
		framework.Button(func(context.Context, click, holder[T]) error { return nil }),
		framework.Modal(func(context.Context, *framework.ModalEvent, holderForm[T]) error { return nil }),
	)}
}

func TestStateThatWouldNotComeBackIsAMistake(t *testing.T) {
	t.Parallel()
	type tree struct{ Children []tree }
	type sound struct {
		When    time.Time
		Who     discord.User
		Member  discord.ResolvedMember
		Role    discord.Role
		Channel discord.ResolvedChannel
		File    discord.Attachment
		Message discord.Message
		Embed   discord.Embed
		Tree    tree
		Seen    map[snowflake.ID]bool
		Skipped func() `json:"-"`
	}
	must(t, bottest.Config{}.StartError(t, holding[sound]()...))
	wantStartError(t, holding[[]*lossy](), "test.holder: field Field: field hidden: it must be exported", "test.holder-form: field Field: field hidden")
	wantStartError(t, holding[discord.Channel](), "test.holder: field Field: discord.Channel is an interface", "test.holder-form: field Field: discord.Channel")
	wantStartError(t, holding[[]func()](), "test.holder: field Field: a func() cannot be stored", "test.holder-form: field Field: a func()")
}

type misspelt struct {
	Subject string `lable:"Subject" max:"80"`
	Body    string `label:"Body" required:"false"`
	_       none   `note:"Hello"`
}

func (misspelt) Kind() string { return "test.misspelt" }

func TestTagsThatWouldBeIgnoredAreMistakes(t *testing.T) {
	t.Parallel()
	type options struct {
		Reason string        `desc:"d" optional:"true"`
		Count  int           `desc:"d" max_value:"3"`
		For    time.Duration `desc:"d" max:"3600"`
	}
	wantStartError(t, []framework.Plugin{pluginOf(
		framework.Slash("bad", "d", func(context.Context, slash, options) error { return nil }),
		framework.Modal(func(context.Context, *framework.ModalEvent, misspelt) error { return nil }),
	)}, "field Reason: there is no tag optional", "field Count: there is no tag max_value; use max", `field For: max:"3600" is not a duration`,
		"field Subject: it has the tag max but no label", "field Body: there is no tag required")
}

func TestAButtonThatCouldNotKeepWorkingIsNotShown(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugin(func(ids generator) routes {
		constant := buttons(ids, "A")
		return routes{
			framework.Button(echoNote),
			command("constant", func(ctx context.Context, e slash) error { return e.Reply(ctx, constant) }),
			framework.Modal(func(context.Context, *framework.ModalEvent, mute) error { return nil }),
			command("post", func(ctx context.Context, e slash) error {
				return e.Reply(ctx, discord.MessageCreate{}.AddActionRow(discord.NewPrimaryButton("A", ids.Generate(mute{}))))
			}),
		}
	}))
	b.Owner().Slash("post").WantPrivate().WantContains("went wrong")
	b.WantError("OpenModal")
	b.Owner().Slash("constant").WantPrivate().WantContains("went wrong")
	b.WantError("made in Setup")
}
