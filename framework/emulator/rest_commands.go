package emulator

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"
)

var _ = covers(area{
	name: "Commands",
	routes: routes{
		"GET /applications/{application}/commands":                             inScope((*Discord).listCommands),
		"PUT /applications/{application}/commands":                             inScope((*Discord).putCommands),
		"POST /applications/{application}/commands":                            inScope((*Discord).postCommand),
		"GET /applications/{application}/commands/{command}":                   inScope((*Discord).getCommand),
		"PATCH /applications/{application}/commands/{command}":                 inScope((*Discord).patchCommand),
		"DELETE /applications/{application}/commands/{command}":                inScope((*Discord).deleteCommand),
		"GET /applications/{application}/guilds/{guild}/commands":              inScope((*Discord).listCommands),
		"PUT /applications/{application}/guilds/{guild}/commands":              inScope((*Discord).putCommands),
		"POST /applications/{application}/guilds/{guild}/commands":             inScope((*Discord).postCommand),
		"GET /applications/{application}/guilds/{guild}/commands/{command}":    inScope((*Discord).getCommand),
		"PATCH /applications/{application}/guilds/{guild}/commands/{command}":  inScope((*Discord).patchCommand),
		"DELETE /applications/{application}/guilds/{guild}/commands/{command}": inScope((*Discord).deleteCommand),
	},
})

// inScope serves a route that exists both globally, where the scope is zero, and for a guild.
func inScope(serve func(d *Discord, c *call, scope ID) (any, error)) handler {
	return func(d *Discord, c *call) (any, error) {
		scope := c.id("guild")
		if c.id("application") != d.bot.ID || c.request.PathValue("guild") != "" && !d.botGuilds.has(scope) {
			return nil, errMissingAccess
		}
		return serve(d, c, scope)
	}
}

func (d *Discord) listCommands(c *call, scope ID) (any, error) {
	if c.flag("with_localizations") {
		return orEmpty(d.commands[scope]), nil
	}
	return mapped(d.commands[scope], Command.withoutLocalizations), nil
}

func (d *Discord) putCommands(c *call, scope ID) (any, error) {
	var commands []Command
	if err := c.decode(&commands); err != nil {
		return nil, err
	}
	var f form
	if f.count("", len(commands), 0, 130); len(f) > 0 {
		return nil, errTooManyCommands
	}
	for i := range commands {
		commands[i].check(&f, index("", i), scope)
		f.require(!slices.ContainsFunc(commands[:i], commands[i].sameName), index("", i), "APPLICATION_COMMANDS_DUPLICATE_NAME", "Application command names must be unique")
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	isEntryPoint := func(c Command) bool { return c.Type == EntryPointCommand }
	if slices.ContainsFunc(d.commands[scope], isEntryPoint) && !slices.ContainsFunc(commands, isEntryPoint) {
		return nil, errEntryPointDropped
	}
	for i := range commands {
		old, _ := find(d.commands[scope], commands[i].sameName)
		commands[i].ID = old.ID
	}
	return orEmpty(commands), d.saveCommands(scope, commands)
}

// saveCommands replaces a scope's list. Commands with no ID are new, and get one.
func (d *Discord) saveCommands(scope ID, commands []Command) error {
	counts, created := map[CommandType]int{}, 0
	for _, command := range commands {
		counts[command.Type]++
		if command.ID == 0 {
			created++
		}
	}
	if counts[SlashCommand] > 100 || counts[UserCommand] > 15 || counts[MessageCommand] > 15 || counts[EntryPointCommand] > 1 {
		return errTooManyCommands
	}
	if !windowOf(d.creates, scope).take(d.Now(), created, 200, 24*time.Hour) {
		return errDailyCreates
	}
	for i := range commands {
		command := &commands[i]
		old, existed := find(d.commands[scope], func(c Command) bool { return c.ID == command.ID })
		if !existed {
			command.ID = d.newID()
		}
		command.ApplicationID, command.Version = d.bot.ID, old.Version
		if !slices.Equal(encode(old), encode(command)) {
			command.Version = d.newID()
		}
	}
	d.forgetOverrides(d.commands[scope], commands)
	d.commands[scope] = commands
	d.changed(Change{Kind: CommandsChanged, GuildID: scope})
	return nil
}

func (d *Discord) upsertCommand(scope ID, command Command) (saved Command, created bool, err error) {
	var f form
	if command.check(&f, "", scope); len(f) > 0 {
		return command, false, f.err()
	}
	old, existed := find(d.commands[scope], command.sameName)
	command.ID = old.ID
	saved, err = d.saveCommand(scope, command)
	return saved, !existed, err
}

func (d *Discord) saveCommand(scope ID, command Command) (Command, error) {
	commands := append(d.commandsBut(scope, command.ID), command)
	err := d.saveCommands(scope, commands)
	return commands[len(commands)-1], err
}

func (d *Discord) commandsBut(scope, id ID) []Command {
	return without(d.commands[scope], func(c Command) bool { return c.ID == id })
}

func (d *Discord) postCommand(c *call, scope ID) (any, error) {
	var command Command
	if err := c.decode(&command); err != nil {
		return nil, err
	}
	command, created, err := d.upsertCommand(scope, command)
	if created {
		return reply{http.StatusCreated, command}, err
	}
	return command, err
}

func (d *Discord) commandFor(c *call, scope ID) (Command, error) {
	command, ok := find(d.commands[scope], func(command Command) bool { return command.ID == c.id("command") })
	if !ok {
		return command, errUnknownCommand
	}
	return command, nil
}

func (d *Discord) getCommand(c *call, scope ID) (any, error) { return d.commandFor(c, scope) }

func (d *Discord) patchCommand(c *call, scope ID) (any, error) {
	old, err := d.commandFor(c, scope)
	if err != nil {
		return nil, err
	}
	// Each field given replaces the old one whole, which decoding onto the old command would not do.
	var fields, changes map[string]json.RawMessage
	if err := c.decode(&changes); err != nil {
		return nil, err
	}
	if err := decode(encode(old), &fields); err != nil {
		return nil, err
	}
	maps.Copy(fields, changes)
	var command Command
	if err := decode(encode(fields), &command); err != nil {
		return nil, err
	}
	command.ID, command.Type = old.ID, old.Type
	var f form
	command.check(&f, "", scope)
	f.require(!slices.ContainsFunc(d.commandsBut(scope, old.ID), command.sameName), "name", "APPLICATION_COMMANDS_DUPLICATE_NAME", "Application command names must be unique")
	if err := f.err(); err != nil {
		return nil, err
	}
	return d.saveCommand(scope, command)
}

func (d *Discord) deleteCommand(c *call, scope ID) (any, error) {
	command, err := d.commandFor(c, scope)
	if err != nil {
		return nil, err
	}
	return nil, d.saveCommands(scope, d.commandsBut(scope, command.ID))
}
