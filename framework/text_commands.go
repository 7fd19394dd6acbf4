package framework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind/words"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// Text makes a slash command, or all of a group's, also answer a message such as "@Bot tag show rules", or with
// [TextPrefix] "!tag show rules". An alias stands for the whole path: with "tag", "!tag rules" does the same.
//
// Words fill the options in the order in which Discord shows them, and the last takes the rest of the message.
// All the route's rules apply, and it is closed to whoever Discord would not offer the slash command.
// Replies and refusals go to the channel, so the route cannot be Ephemeral; a reply with that flag goes by direct message.
// OpenModal replies with a button that opens the modal.
func (r Route) Text(aliases ...string) Route {
	r.d.text, r.d.aliases = true, with(r.d.aliases, aliases...)
	return r.mistakeIf(r.d.kind != slashRoute && r.d.kind != groupRoute, "Text applies only to Slash and Group").
		mistakeIf(slices.ContainsFunc(aliases, func(alias string) bool { return words.Trim(alias) == "" }), "Text was given a blank alias")
}

// phrase is the folded words that name a command in a guild, or everywhere.
type phrase struct {
	words string
	guild snowflake.ID
}

// addText lists the phrases of a command and of all below it, and returns those of them that take text.
func (b *tableBuilder) addText(d *declaration, path string, above []string, text bool, guild snowflake.ID) (leaves []*route) {
	r := b.commands[commandKey{discord.ApplicationCommandTypeSlash, path, guild}]
	if r == nil || d.kind != slashRoute && d.kind != groupRoute {
		return nil
	}
	var spellings []string
	for _, parent := range above {
		spellings = append(spellings, plain.Fold(parent+" "+d.name))
	}
	for _, alias := range d.aliases {
		spellings = append(spellings, plain.Fold(alias))
	}
	text = text || d.text
	if d.kind == slashRoute && text {
		leaves = []*route{r}
	}
	for _, child := range d.children {
		leaves = append(leaves, b.addText(&child.d, path+" "+child.d.name, spellings, text, guild)...)
	}
	if len(leaves) > 0 {
		r.textLeaves = leaves
		b.intents, b.botNeeds = b.intents|chatIntents, b.botNeeds|chatPermissions
		for _, spelling := range spellings {
			b.addPhrase(phrase{spelling, guild}, r)
		}
	}
	return leaves
}

// addPhrase lets a command take the words of a group, which by itself only lists its subcommands.
func (b *tableBuilder) addPhrase(p phrase, r *route) {
	switch other := b.phrases[p]; {
	case other == nil, other.kind == groupRoute && r.kind == slashRoute:
		b.phrases[p] = r
	case other != r && other.kind == r.kind:
		b.mistake(r, fmt.Errorf("the text %q already runs %s of plugin %s", p.words, other.name, other.plugin.Name))
	}
	for at, c := range p.words {
		if c == ' ' {
			b.openings[p.words[:at]] = true
		}
	}
}

// checkChat finds what cannot work in a message, and adds the button without which modals could not.
func (b *tableBuilder) checkChat() {
	if len(b.phrases) > 0 {
		b.add(corePlugin, Button(openOfferedForm))
	}
	for _, r := range b.all {
		switch {
		case r.ephemeral && r.kind == slashRoute && r.textLeaves != nil:
			b.mistake(r, errors.New("it is Ephemeral, and the reply to a message cannot be private; put Text only on commands that are public"))
		case r.ephemeral && r.kind == answerRoute:
			b.mistake(r, errors.New("it is Ephemeral, and the reply to a message cannot be private; ask with a modal instead"))
		case r.prefix != nil && len(b.phrases) == 0:
			b.mistake(r, errors.New("no command takes text; add Text to one, or remove this plugin"))
		case r.kind == timeoutRoute:
			b.checkTimeout(r)
		}
	}
}

// typedCommand is a message that reads as a command.
type typedCommand struct {
	route *route
	// prefix is empty if it began with a mention.
	prefix, name, arguments string
}

// textCommand returns the command with the longest name that the content calls, or nil.
func (t *table) textCommand(guild snowflake.ID, content string, bot snowflake.ID) (found *typedCommand) {
	content = words.Trim(content)
	var prefix string
	mark, mentioned, text := words.Mention(content)
	if t.prefix != nil {
		prefix = t.prefix(guild)
	}
	if mark == words.User && mentioned == bot {
		text, _ = cutPrefix(words.Trim(strings.TrimLeft(words.Trim(text), ",:/")), prefix) // as in "@Bot, !ping"
		prefix = ""
	} else if rest, prefixed := cutPrefix(content, prefix); prefixed {
		text = rest
	} else {
		return nil
	}
	for name := ""; name == "" || t.openings[name]; {
		var word string
		if word, text = words.Bare(text); word == "" {
			break
		}
		name = plain.Fold(name + " " + word)
		if r := t.phrased(name, guild); r != nil {
			found = &typedCommand{r, prefix, name, text}
		}
	}
	return found
}

// cutPrefix takes the prefix as any keyboard writes it: in another case, at full width, or with curly quotes.
func cutPrefix(text, prefix string) (rest string, found bool) {
	rest = text
	for _, wanted := range prefix {
		typed, size := utf8.DecodeRuneInString(rest)
		if typed != wanted && plain.Fold(string(typed)) != plain.Fold(string(wanted)) {
			return text, false
		}
		rest = rest[size:]
	}
	return rest, prefix != ""
}

// phrased lets a guild's own command hide a global one of its name, even if it takes no text.
func (t *table) phrased(name string, guild snowflake.ID) *route {
	if own := t.phrases[phrase{name, guild}]; own != nil {
		return own
	}
	global := t.phrases[phrase{name, 0}]
	if global == nil {
		return nil
	}
	if top, _, _ := strings.Cut(global.path(), " "); t.commands[commandKey{discord.ApplicationCommandTypeSlash, top, guild}] != nil {
		return nil
	}
	return global
}

func (r *route) path() string { return strings.TrimPrefix(r.name, "/") }

func (x *exchange) resolveText(ctx context.Context) error {
	if dev := x.system.services.DevGuild; dev != 0 && x.in.GuildID != dev {
		return errNotForUs // the commands are registered only there, and elsewhere the live bot may be answering
	}
	x.route = x.heard.typed.route
	x.in.Data.Name = x.route.path()
	asker, err := x.asker()
	if err != nil {
		return err
	}
	if offered, err := x.system.offers.offered(ctx, asker, x.route.path()); !offered {
		return cmp.Or(err, error(x.refuse("text.not_offered")))
	}
	return nil
}

// decode reads the route's input, which for a text command is first made into a slash command's.
func (x *exchange) decode(ctx context.Context) (handler, error) {
	if x.heard == nil || x.heard.typed == nil {
		x.restoreValues(ctx)
		handle, err := x.route.decode(&x.Event, x.record.Payload)
		return handle, x.explainInput(err)
	}
	if x.route.kind == groupRoute {
		return nil, x.withUsage(x.refuse("text.subcommand").as(wiring.Invalid))
	}
	err := x.route.options.ReadWords(x.heard.typed.arguments, x.heard.post.Attachments, x.finder(ctx), x.in)
	var handle handler
	if err == nil {
		x.restoreValues(ctx)
		handle, err = x.route.decode(&x.Event, "")
	}
	return handle, x.withUsage(x.explainInput(err))
}

// withUsage ends a refusal with how the command is typed, or each of a group's.
func (x *exchange) withUsage(err error) error {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		return err
	}
	typed := x.heard.typed
	lead := "`" + typed.prefix
	if typed.prefix == "" || strings.Contains(typed.prefix, "`") {
		lead = discord.UserMention(x.heard.bot) + " `"
	}
	for _, r := range x.route.textLeaves {
		name := r.path()
		if r == x.route {
			name = typed.name
		}
		refusal.Message += "\n" + x.T("framework.text.usage", Args{"Usage": lead + name + r.options.Usage() + "`"})
	}
	return refusal
}
