package emulator

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Commands is what the user's picker offers here: the guild's commands, then the global ones.
func (c Client) Commands() ([]Command, error) {
	return act(c, func(a *actor) ([]Command, error) {
		return without(a.registered(), func(command Command) bool { return a.hidden(command) != "" }), nil
	})
}

// WithheldCommand is a registered command that a user is not offered.
type WithheldCommand struct {
	Command
	Reason string `json:"reason"`
}

// Withheld is what [Client.Commands] leaves out, and why.
func (c Client) Withheld() ([]WithheldCommand, error) {
	return act(c, func(a *actor) (withheld []WithheldCommand, _ error) {
		for _, command := range a.registered() {
			if reason := a.hidden(command); reason != "" {
				withheld = append(withheld, WithheldCommand{command, reason})
			}
		}
		return withheld, nil
	})
}

// Slash runs a slash command. The name includes any group and subcommand, as in "roles create".
func (c Client) Slash(name string, options Values) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) { return a.slash(name, options, "") })
}

// Autocomplete asks for suggestions for the option focused, given the options so far, that one included.
// As on Discord, the focused value arrives as text even if the option is a number.
func (c Client) Autocomplete(name, focused string, options Values) (*Interaction, error) {
	if focused == "" {
		return nil, fmt.Errorf("/%s: no option is focused", name)
	}
	return act(c, func(a *actor) (*Interaction, error) { return a.slash(name, options, focused) })
}

// UserCommand runs a command from a user's context menu.
func (c Client) UserCommand(name string, target ID) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		if _, err := a.pick(OptionUser, target, nil); err != nil {
			return nil, err
		}
		return a.contextMenu(UserCommand, name, target)
	})
}

// MessageCommand runs a command from a message's context menu.
func (c Client) MessageCommand(name string, target ID) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		m, err := a.message(target)
		if err != nil {
			return nil, err
		}
		a.resolve("messages", target, a.d.wireMessage(m))
		return a.contextMenu(MessageCommand, name, target)
	})
}

func (a *actor) registered() []Command {
	if a.channel.guild == nil {
		return a.d.commands[0]
	}
	return slices.Concat(a.d.commands[a.channel.GuildID], a.d.commands[0])
}

// hidden says why the user is not offered a command, or "" if they are.
func (a *actor) hidden(c Command) string {
	const inGuild, inBotDM = 0, 1
	ch := a.channel
	switch {
	case c.Type == EntryPointCommand:
		return "it starts an Activity"
	case len(a.owners()) == 0:
		return "the bot is not in the guild"
	case len(a.ownersOf(c)) == 0 && a.owners()[guildInstall] == nil:
		return "it is only for guilds that have the bot"
	case len(a.ownersOf(c)) == 0:
		return "it is only for users who installed the app"
	case ch.guild == nil:
		if c.Contexts == nil && *c.DMPermission || slices.Contains(c.Contexts, inBotDM) {
			return ""
		}
		return "it is not for direct messages"
	case c.Contexts != nil && !slices.Contains(c.Contexts, inGuild):
		return "it is not for guilds"
	case ch.Archived:
		return "the thread is archived"
	case c.NSFW && !ch.NSFW && (!ch.Type.IsThread() || !a.d.channels[ch.ParentID].NSFW):
		return "it is only for age-restricted channels"
	case !a.permissions.Has(UseApplicationCommands) || c.Type == SlashCommand && !a.permissions.Has(ch.sendPermission()):
		return "they may not use commands in this channel"
	}
	return a.d.commandBarred(c, ch, a.user.ID)
}

func (a *actor) command(kind CommandType, name string) (Command, error) {
	reason := "no such command is registered here"
	for _, scope := range []ID{a.channel.GuildID, 0} {
		if command, ok := find(a.d.commands[scope], Command{Type: kind, Name: name}.sameName); ok {
			if reason = a.hidden(command); reason == "" {
				return command, nil
			}
		}
	}
	return Command{}, fmt.Errorf("%s is not offered %q: %s", a.user.Username, name, reason)
}

func (a *actor) invoke(i *Interaction, command Command, data object) (*Interaction, error) {
	data["id"], data["name"], data["type"] = command.ID, command.Name, command.Type
	if command.GuildID != 0 {
		data["guild_id"] = command.GuildID
	}
	i.metadata.Name, i.metadata.CommandType, i.metadata.Owners = i.Name, command.Type, a.ownersOf(command)
	return a.send(i, a.withResolved(data))
}

func (a *actor) contextMenu(kind CommandType, name string, target ID) (*Interaction, error) {
	command, err := a.command(kind, name)
	if err != nil {
		return nil, err
	}
	i := a.begin(CommandInteraction, name, 0)
	if kind == MessageCommand {
		i.metadata.TargetID = target
	} else {
		i.metadata.TargetUser = new(a.d.users[target].wire())
	}
	return a.invoke(i, command, object{"target_id": target})
}

func (a *actor) slash(name string, values Values, focused string) (*Interaction, error) {
	words := strings.Fields(strings.TrimPrefix(name, "/"))
	if len(words) == 0 {
		return nil, fmt.Errorf("%q names no command", name)
	}
	name = strings.Join(words, " ")
	command, err := a.command(SlashCommand, words[0])
	if err != nil {
		return nil, err
	}
	data := object{}
	leaf, declared := data, command.Options
	for _, word := range words[1:] {
		branch, ok := find(declared, func(o Option) bool { return o.isBranch() && o.Name == word })
		if !ok {
			return nil, fmt.Errorf("/%s: there is no subcommand %q", name, word)
		}
		child := object{"name": word, "type": branch.Type, "options": []object{}}
		leaf["options"] = []object{child}
		leaf, declared = child, branch.Options
	}
	if slices.ContainsFunc(declared, Option.isBranch) {
		return nil, fmt.Errorf("/%s needs one of the subcommands %v", name, optionNames(declared))
	}
	i := a.begin(CommandInteraction, name, 0)
	if focused != "" {
		option, ok := find(declared, func(o Option) bool { return o.Name == focused && o.Autocomplete })
		if !ok {
			return nil, fmt.Errorf("/%s: there is no option %q with autocomplete", name, focused)
		}
		i.Type, i.focused = AutocompleteInteraction, option.Type
	}
	options, err := a.options(declared, values, focused)
	if err != nil {
		return nil, fmt.Errorf("/%s: %w", name, err)
	}
	if len(options) > 0 {
		leaf["options"] = options
	}
	return a.invoke(i, command, data)
}

func optionNames(options []Option) []string {
	return mapped(options, func(o Option) string { return o.Name })
}

func (a *actor) options(declared []Option, values Values, focused string) ([]object, error) {
	names := optionNames(declared)
	for name := range values {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no option %q among %v", name, names)
		}
	}
	var out []object
	for _, o := range declared {
		given := values[o.Name]
		switch {
		case o.Name == focused:
			out = append(out, object{"name": o.Name, "type": o.Type, "value": typed(given), "focused": true})
		case given != nil:
			value, err := a.optionValue(o, given)
			if err != nil {
				return nil, fmt.Errorf("option %q: %w", o.Name, err)
			}
			out = append(out, object{"name": o.Name, "type": o.Type, "value": value})
		case o.Required && focused == "":
			return nil, fmt.Errorf("option %q is required", o.Name)
		}
	}
	return out, nil
}

func (a *actor) optionValue(o Option, given any) (any, error) {
	if o.Type == OptionAttachment {
		return a.upload(given, o.FileTypes)
	}
	text := typed(given)
	if len(o.Choices) > 0 {
		offered := mapped(o.Choices, func(c Choice) string { return typed(c.Value) })
		if !slices.Contains(offered, text) {
			return nil, fmt.Errorf("%q is not among the choices %q", text, offered)
		}
	}
	switch o.Type {
	case OptionString:
		return text, checkLength(text, max(1, valueOr(o.MinLength, 1)), valueOr(o.MaxLength, 6000))
	case OptionBoolean:
		return strconv.ParseBool(text)
	case OptionInteger, OptionNumber:
		n, err := strconv.ParseFloat(text, 64)
		least, most := valueOr(o.MinValue, -maxSafeInteger), valueOr(o.MaxValue, maxSafeInteger)
		switch {
		case err != nil || math.IsNaN(n):
			return nil, fmt.Errorf("%q is not a number", text)
		case o.Type == OptionInteger && n != math.Trunc(n):
			return nil, fmt.Errorf("%s is not a whole number", text)
		case n < least || n > most:
			return nil, fmt.Errorf("%s is not from %s to %s", text, typed(least), typed(most))
		}
		return n, nil
	default:
		return a.pick(o.Type, given, o.ChannelTypes)
	}
}
