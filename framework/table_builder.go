package framework

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
)

// tableBuilder gathers every mistake instead of stopping at the first.
type tableBuilder struct {
	*table
	intercepts []Middleware
	all        []*route
	mistakes   []error
}

func newTableBuilder() *tableBuilder {
	return &tableBuilder{table: &table{
		commands: map[commandKey]*route{}, components: map[string]*route{}, listeners: map[gateway.EventType][]*route{},
		answers: map[string]*route{}, timeouts: map[string]*route{}, phrases: map[phrase]*route{}, openings: map[string]bool{},
	}}
}

func (b *tableBuilder) mistake(r *route, errs ...error) {
	for _, err := range errs {
		b.mistakes = append(b.mistakes, fmt.Errorf("plugin %s: %s: %w", r.plugin.Name, r.name, err))
	}
}

func (b *tableBuilder) add(plugin *Plugin, declared Route) {
	inherited := rules{middleware: plugin.Middleware}
	switch d := declared.d; {
	case d.kind.command():
		b.topLevel = append(b.topLevel, &route{declaration: d, plugin: plugin})
		b.addCommand(plugin, d, nil, inherited, d.listing)
		for _, guild := range d.listing.scopes() {
			b.addText(&d, d.name, []string{""}, false, guild)
		}
	case d.pattern != nil:
		b.addFixed(b.place(plugin, d, d.name, inherited))
	case d.kind.component():
		b.addKinds(b.components, b.place(plugin, d, d.name, inherited))
	case d.kind == answerRoute:
		b.addKinds(b.answers, b.place(plugin, d, d.name, inherited))
		b.intents, b.botNeeds = b.intents|chatIntents|gateway.IntentMessageContent, b.botNeeds|chatPermissions
	case d.kind == timeoutRoute:
		b.addTimeout(b.place(plugin, d, "timeout of "+d.name, rules{}), d.name)
	case d.prefix != nil:
		b.prefix = b.place(plugin, d, d.name, rules{}).prefix
	case d.kind == listenerRoute:
		b.addListener(b.place(plugin, d, plugin.Name+" on "+d.name, rules{}))
	case d.onError != nil:
		b.errorHooks = append(b.errorHooks, b.place(plugin, d, d.name, rules{}).onError)
	case d.kind == hookRoute:
		b.intercepts = append(b.intercepts, b.place(plugin, d, d.name, rules{}).intercept)
	default:
		b.mistakes = append(b.mistakes, fmt.Errorf("plugin %s: Setup returned an empty Route", plugin.Name))
	}
}

func (b *tableBuilder) place(plugin *Plugin, d declaration, name string, inherited rules) *route {
	r := &route{declaration: d, plugin: plugin}
	r.name, r.rules = name, inherited.and(d.rules, name)
	b.all = append(b.all, r)
	b.botNeeds |= d.botNeeds
	b.mistake(r, d.mistakes...)
	return r
}

func (outer rules) and(inner rules, owner string) rules {
	own := func(limits []limit) []limit {
		limits = slices.Clone(limits)
		for i := range limits {
			limits[i].owner = owner
		}
		return limits
	}
	return rules{
		ephemeral:  outer.ephemeral && !inner.public || inner.ephemeral,
		public:     inner.public,
		resetsMenu: inner.resetsMenu,
		thinking:   outer.thinking || inner.thinking,
		whileOff:   outer.whileOff || inner.whileOff,
		oneAtATime: inner.oneAtATime,
		timeout:    cmp.Or(inner.timeout, outer.timeout, defaultTimeout),
		checks:     slices.Concat(outer.checks, inner.checks),
		middleware: slices.Concat(outer.middleware, inner.middleware),
		cooldowns:  slices.Concat(outer.cooldowns, own(inner.cooldowns)),
		runs:       slices.Concat(outer.runs, own(inner.runs)),
	}
}

func (k routeKind) commandType() discord.ApplicationCommandType {
	switch k {
	case userRoute:
		return discord.ApplicationCommandTypeUser
	case messageRoute:
		return discord.ApplicationCommandTypeMessage
	default:
		return discord.ApplicationCommandTypeSlash
	}
}

func (d *declaration) title(path string) string {
	switch d.kind {
	case userRoute:
		return "user menu " + path
	case messageRoute:
		return "message menu " + path
	default:
		return "/" + path
	}
}

func (b *tableBuilder) addCommand(plugin *Plugin, d declaration, parents []string, inherited rules, top listing) {
	names := with(parents, d.name)
	path := strings.Join(names, " ")
	r := b.place(plugin, d, d.title(path), inherited)
	if len(parents) > 0 && d.kind != slashRoute && d.kind != groupRoute {
		b.mistake(r, errors.New("a Group holds only Slash and Group routes"))
		return
	}
	if len(parents) > 0 && !reflect.ValueOf(d.listing).IsZero() {
		b.mistake(r, errors.New("DefaultPermissions, Contexts, Installs, NSFW and InGuilds belong on the top-level command"))
	}
	for _, guild := range top.scopes() {
		key := commandKey{d.kind.commandType(), path, guild}
		if other := b.commands[key]; other != nil {
			b.mistake(r, fmt.Errorf("plugin %s already has a command of that name", other.plugin.Name))
			return
		}
		b.commands[key] = r
	}
	for _, child := range d.children {
		b.addCommand(plugin, child.d, names, r.rules, top)
	}
}

// scopes returns the guilds that the command is declared for, or a zero for all.
func (l listing) scopes() []snowflake.ID {
	if l.scoped {
		return l.guilds
	}
	return []snowflake.ID{0}
}

func (b *tableBuilder) addKinds(routes map[string]*route, r *route) {
	for _, kind := range with(r.formerly, r.name) {
		if kind == "" || len(kind) > 100 || strings.ContainsFunc(kind, func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsPrint(c) }) {
			b.mistake(r, fmt.Errorf("the kind %q of %s must be 1 to 100 bytes without spaces, such as \"poll.vote\"", kind, r.payload))
		} else if other := routes[kind]; other != nil {
			b.mistake(r, fmt.Errorf("plugin %s already routes the kind %q", other.plugin.Name, kind))
		}
		routes[kind] = r
	}
}

func (b *tableBuilder) addListener(r *route) {
	if !r.need.MetBy(r.plugin.Intents) {
		b.mistake(r, fmt.Errorf("the event would never arrive: add gateway.%s to the plugin's Intents", r.need.Name))
	}
	b.listeners[r.event] = append(b.listeners[r.event], r)
}

func (b *tableBuilder) finish() *table {
	for _, r := range b.all {
		r.middleware = slices.Concat(b.intercepts, r.middleware)
	}
	return b.table
}
