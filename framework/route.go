package framework

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
)

// Route ties something that can happen to its handler. Its methods return a changed copy, and
// mistakes in it are reported together at start-up. What is set on a [Group] holds for all below it.
type Route struct{ d declaration }

type routeKind int

const (
	slashRoute routeKind = iota + 1
	groupRoute
	userRoute
	messageRoute
	buttonRoute
	selectRoute
	modalRoute
	answerRoute
	timeoutRoute
	listenerRoute
	hookRoute
)

func (k routeKind) command() bool   { return k >= slashRoute && k <= messageRoute }
func (k routeKind) component() bool { return k >= buttonRoute && k <= modalRoute }

// handler is an author's handler with its input decoded and its types erased.
type handler func(ctx context.Context) error

type declaration struct {
	kind     routeKind
	name     string
	mistakes []error

	// decode reads the input, so that all that can refuse it comes before any charge.
	decode func(e *Event, payload string) (handler, error)

	description string
	options     *bind.Options
	completers  map[string]completer
	children    []Route
	listing     listing
	botNeeds    discord.Permissions
	text        bool
	aliases     []string

	payload  reflect.Type
	form     *bind.Form
	formerly []string
	pattern  *string // of custom IDs that are not stored

	listening

	onError   ErrorHook
	intercept Middleware
	prefix    func(guild snowflake.ID) string

	rules
}

// rules is how a route runs. A group hands its own down.
type rules struct {
	ephemeral  bool
	public     bool
	resetsMenu bool
	thinking   bool
	oneAtATime bool
	whileOff   bool
	guildOnly  bool
	required   discord.Permissions
	timeout    time.Duration
	checks     []Check
	middleware []Middleware
	cooldowns  []limit
	runs       []limit
}

// listing is how Discord lists a top-level command.
type listing struct {
	permissions *discord.Permissions
	contexts    []discord.InteractionContextType
	installs    []discord.ApplicationIntegrationType
	nsfw        bool
	scoped      bool
	guilds      []snowflake.ID
}

// String names the route, as logs and metrics do.
func (r Route) String() string {
	if r.d.kind.command() {
		return r.d.title(r.d.name)
	}
	return r.d.name
}

// with appends without touching the array that another copy of the route may share.
func with[T any](list []T, more ...T) []T { return append(slices.Clip(list), more...) }

func (r Route) mistakeIf(wrong bool, format string, args ...any) Route {
	if wrong {
		r.d.mistakes = with(r.d.mistakes, fmt.Errorf(format, args...))
	}
	return r
}

func (r Route) forInteractions(method string) Route {
	return r.mistakeIf(!r.d.kind.command() && !r.d.kind.component() && r.d.kind != answerRoute, "%s applies only to commands and components", method)
}

func (r Route) forCommands(method string) Route {
	return r.mistakeIf(!r.d.kind.command(), "%s applies only to commands", method)
}

// Ephemeral makes all replies private. It is declared here because a defer fixes it before the handler has spoken.
func (r Route) Ephemeral() Route {
	r.d.ephemeral, r.d.public = true, false
	return r.forInteractions("Ephemeral")
}

// Public lets replies be public where they would be private: on a private message, in a modal that
// a private route opened, and in an Ephemeral group.
func (r Route) Public() Route {
	r.d.ephemeral, r.d.public = false, true
	return r.forInteractions("Public")
}

// ResetMenu clears the user's ticks with every answer, refusals too. Otherwise Discord's app keeps them until the
// message is updated: it sends them again with the next pick, and sends nothing for the same pick. It overrides Thinking.
func (r Route) ResetMenu() Route {
	r.d.resetsMenu = true
	return r.mistakeIf(r.d.kind != selectRoute, "ResetMenu applies only to select menus")
}

// Thinking shows a slow component's user that the bot is thinking, as a slow command does, until the first reply.
// Otherwise a deferred click shows nothing, which invites another. It suits handlers that reply rather than Update.
// It does nothing on a private message or in a channel that the bot cannot see, where it would rule out Update.
func (r Route) Thinking() Route {
	r.d.thinking = true
	return r.forInteractions("Thinking")
}

// Timeout replaces the 30 seconds after which the handler's context ends and the user is told to try again.
// Discord accepts answers for 15 minutes, so an interaction's limit is 14.
//
// A handler that has not returned a second later loses its worker and its locks, and the next one may start.
// While 256 of a route's are stuck like that, the route is refused.
func (r Route) Timeout(limit time.Duration) Route {
	r.d.timeout = limit
	return r.mistakeIf(limit <= 0 || limit > longestTimeout && r.d.kind != listenerRoute, "Timeout is %s; it must be above zero and at most %s", limit, longestTimeout)
}

// WhileOff keeps the route running in guilds that have switched its plugin off, as a listener that tidies up should.
func (r Route) WhileOff() Route {
	r.d.whileOff = true
	return r
}

// Formerly also routes the IDs that were stored under the payload's earlier kinds.
func (r Route) Formerly(kinds ...string) Route {
	r.d.formerly = with(r.d.formerly, kinds...)
	return r.mistakeIf(!r.d.kind.component() && r.d.kind != answerRoute, "Formerly applies only to buttons, select menus and modals, and to answers")
}

// DefaultPermissions hides the command from members who lack the permissions, or from all but administrators
// if they are zero. A guild can override that, and nothing is checked; see [Route.Require].
func (r Route) DefaultPermissions(permissions discord.Permissions) Route {
	r.d.listing.permissions = &permissions
	return r.forCommands("DefaultPermissions")
}

// Contexts says where the command is offered: guilds, the bot's DMs, other private channels.
func (r Route) Contexts(contexts ...discord.InteractionContextType) Route {
	r.d.listing.contexts = contexts
	return r.forCommands("Contexts").mistakeIf(len(contexts) == 0, "Contexts needs at least one")
}

// Installs says which kinds of installation offer the command: to a guild, to a user.
func (r Route) Installs(types ...discord.ApplicationIntegrationType) Route {
	r.d.listing.installs = types
	return r.forCommands("Installs").mistakeIf(len(types) == 0, "Installs needs at least one")
}

// NSFW marks the command as age-restricted.
func (r Route) NSFW() Route {
	r.d.listing.nsfw = true
	return r.forCommands("NSFW")
}

// InGuilds registers the command in these guilds instead of globally. With none, it is registered nowhere.
func (r Route) InGuilds(guilds ...snowflake.ID) Route {
	r.d.listing.scoped, r.d.listing.guilds = true, slices.Compact(slices.Sorted(slices.Values(guilds)))
	return r.forCommands("InGuilds").mistakeIf(slices.Contains(guilds, 0), "InGuilds was given the ID 0")
}

var errNilHandler = errors.New("its handler is nil")

func newRoute(d declaration, noHandler bool) Route {
	if noHandler {
		d.mistakes = append(d.mistakes, errNilHandler)
	}
	return Route{d}
}
