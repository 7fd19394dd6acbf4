package framework

import (
	"context"
	"reflect"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// listening is the part of a declaration that only listeners have.
type listening struct {
	event  gateway.EventType
	need   shards.Need
	listen func(context.Context, notice) error
	// wantsOld is set for OnChange.
	wantsOld bool
	// order is nil for the default.
	order *Scope
}

// notice is an event, and what it replaced, as JSON.
type notice struct{ data, old []byte }

// undecodableEvent is an event with something in it that disgo does not know, such as a new type of channel.
type undecodableEvent struct{ error }

// On listens to the gateway event that E is named after, such as gateway.EventMessageReactionAdd.
// A plugin hears only what its own Intents cover.
//
// It gets one member's events in order, one at a time; messages and events about no member, in order per channel,
// or else per guild. [Route.OrderBy] changes that. Discord may deliver an event twice, or never.
func On[E gateway.EventData](handle func(context.Context, E) error) Route {
	return OnEvent(eventOf[E](), handle)
}

func eventOf[E any]() gateway.EventType {
	return gateway.EventType(strings.ToUpper(bind.SnakeCase(strings.TrimPrefix(reflect.TypeFor[E]().Name(), "Event"))))
}

// OnEvent is [On] for a type of your own, into which the event's JSON is decoded. A struct with only the
// fields that you read is much quicker than disgo's, and decodes what disgo does not know.
func OnEvent[T any](event gateway.EventType, handle func(context.Context, T) error) Route {
	return newListener(event, handle == nil, func(ctx context.Context, n notice) error {
		var decoded T
		if err := wire.DecodeEvent(n.data, &decoded); err != nil {
			return &undecodableEvent{err}
		}
		return handle(ctx, decoded)
	})
}

// oldValues is what OnChange can give with each event.
var oldValues = map[gateway.EventType]reflect.Type{
	gateway.EventTypeMessageUpdate:     reflect.TypeFor[*discord.Message](),
	gateway.EventTypeMessageDelete:     reflect.TypeFor[*discord.Message](),
	gateway.EventTypeMessageDeleteBulk: reflect.TypeFor[[]discord.Message](),
	gateway.EventTypeGuildMemberAdd:    reflect.TypeFor[*int](),
	gateway.EventTypeGuildMemberUpdate: reflect.TypeFor[*discord.Member](),
	gateway.EventTypeGuildMemberRemove: reflect.TypeFor[*discord.Member](),
	gateway.EventTypeVoiceStateUpdate:  reflect.TypeFor[*discord.VoiceState](),
	gateway.EventTypeGuildRoleUpdate:   reflect.TypeFor[*discord.Role](),
	gateway.EventTypeGuildRoleDelete:   reflect.TypeFor[*discord.Role](),
	gateway.EventTypeChannelUpdate:     reflect.TypeFor[discord.GuildChannel](),
	gateway.EventTypeThreadUpdate:      reflect.TypeFor[*discord.GuildThread](),
	gateway.EventTypeThreadDelete:      reflect.TypeFor[*discord.GuildThread](),
	gateway.EventTypeGuildUpdate:       reflect.TypeFor[*discord.Guild](),
	gateway.EventTypeGuildDelete:       reflect.TypeFor[*discord.Guild](),
	gateway.EventTypeGuildEmojisUpdate: reflect.TypeFor[[]discord.Emoji](),
}

// OnChange is [On] for an update or a deletion, and also gives what was there before: nil if the bot did not know it.
// The bot then keeps the state of its guilds, with the newest 10,000 messages or up to 100,000 members if the event
// is about those; package state can change the numbers.
//
// Old is a pointer to disgo's Message, Member, VoiceState (nil for one who was not in voice), Role, GuildThread or Guild,
// or else discord.GuildChannel, []discord.Emoji, or []discord.Message for a bulk deletion. For a member who joins,
// it is a *int: the number of members just before.
func OnChange[E gateway.EventData, Old any](handle func(ctx context.Context, event E, old Old) error) Route {
	event := eventOf[E]()
	r := newListener(event, handle == nil, func(ctx context.Context, n notice) error {
		var (
			decoded E
			old     Old
		)
		err := wire.DecodeEvent(n.data, &decoded)
		if err == nil && n.old != nil {
			err = wire.DecodeEvent(n.old, &old)
		}
		if err != nil {
			return &undecodableEvent{err}
		}
		return handle(ctx, decoded, old)
	})
	r.d.wantsOld = true
	want, given := oldValues[event], reflect.TypeFor[Old]()
	return r.mistakeIf(want == nil, "this event replaces nothing that the bot keeps; use On").
		mistakeIf(want != nil && want != given, "the old value of this event is a %v, not a %v", want, given)
}

func newListener(event gateway.EventType, noHandler bool, listen func(context.Context, notice) error) Route {
	need, known := shards.NeedOf(event)
	d := declaration{kind: listenerRoute, name: string(event), listening: listening{event: event, need: need, listen: listen}}
	return newRoute(d, noHandler).mistakeIf(!known,
		"%q is not an event that can be listened to; On takes one of disgo's event types, and OnEvent an event's name and a type of your own", event)
}

// OrderBy has a listener's events wait only for the plugin's earlier ones in the same scope. PerUser takes a message's
// author, and falls back on the channel and then the guild for an event that names no user.
func (r Route) OrderBy(scope Scope) Route {
	r.d.order = &scope
	return r.mistakeIf(r.d.kind != listenerRoute, "OrderBy and Unordered apply only to listeners")
}

// unordered is the scope in which nothing waits.
const unordered Scope = -1

// Unordered runs a listener for each event at once, without waiting for any other.
func (r Route) Unordered() Route { return r.OrderBy(unordered) }
