package framework

import (
	"context"
	"reflect"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
)

// Mentionable is the value of an input that takes a user or a role. Exactly one of its fields, User and Role, is set.
// The exception is autocomplete, where Discord may send a bare ID: then both are set, and hold only that ID.
type Mentionable = bind.Mentionable

// Slash declares a slash command, or a subcommand of a [Group]. Each field of the struct O is an option:
//
//	type options struct {
//		User   discord.User `desc:"Who to ban"`
//		Reason *string      `desc:"Why" max:"400"`
//		Days   int          `desc:"Messages to delete" choices:"0=None,7=A week" default:"0"`
//	}
//
// A pointer, or a default, makes it optional. The other tags are name, min and max (of a number, a duration or a
// text's length), channels (such as "text,news") and files (such as ".png,.jpg").
// A command without options takes struct{}.
func Slash[O any](name, description string, handle func(context.Context, *SlashEvent, O) error, autocomplete ...Completion[O]) Route {
	options, mistakes := bind.NewOptions(reflect.TypeFor[O]())
	d := declaration{kind: slashRoute, name: name, description: description, options: options, mistakes: mistakes}
	d.decode = func(e *Event, _ string) (handler, error) {
		var values O
		_, submitted := e.in.Data.Path()
		err := options.Decode(reflect.ValueOf(&values), submitted, e.in)
		return func(ctx context.Context) error { return handle(ctx, newSlashEvent(e), values) }, err
	}
	for _, completion := range autocomplete {
		d.addCompleter(completion.completer)
	}
	return newRoute(d, handle == nil)
}

// Group declares a command that consists of subcommands, or a group of them inside such a command.
func Group(name, description string, children ...Route) Route {
	return Route{declaration{kind: groupRoute, name: name, description: description, children: children}}.
		mistakeIf(len(children) == 0, "a group needs at least one subcommand")
}

// UserCommand declares an entry in the context menu of users. With discord.ResolvedMember it refuses non-members.
func UserCommand[U discord.User | discord.ResolvedMember](name string, handle func(context.Context, *SlashEvent, U) error) Route {
	return contextMenu(userRoute, name, handle)
}

// MessageCommand declares an entry in the context menu of messages.
func MessageCommand(name string, handle func(context.Context, *SlashEvent, discord.Message) error) Route {
	return contextMenu(messageRoute, name, handle)
}

func contextMenu[T discord.User | discord.ResolvedMember | discord.Message](
	kind routeKind, name string, handle func(context.Context, *SlashEvent, T) error,
) Route {
	decode := func(e *Event, _ string) (handler, error) {
		target, err := bind.Target[T](e.in)
		return func(ctx context.Context) error { return handle(ctx, newSlashEvent(e), target) }, err
	}
	return newRoute(declaration{kind: kind, name: name, decode: decode}, handle == nil)
}

func newSlashEvent(e *Event) *SlashEvent { return &SlashEvent{e, modalOpener{e}} }
