package framework

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
)

// definer turns declarations into Discord's form, with the translations of one catalogue.
type definer struct {
	catalog *locale.Catalog
	// keys collects every translation key that the commands can have.
	keys map[string]bool
}

func (d definer) define(commands []*route) (commandset.Set, []error) {
	set := commandset.Set{Guilds: map[snowflake.ID][]commandset.Command{}}
	var mistakes []error
	for _, r := range commands {
		own := definer{d.catalog, map[string]bool{}}
		command := own.command(&r.declaration)
		maps.Copy(d.keys, own.keys)
		for _, err := range commandset.Check(command) {
			mistakes = append(mistakes, own.locate(fmt.Errorf("plugin %s: %w", r.plugin.Name, err)))
		}
		if !r.listing.scoped {
			set.Global = append(set.Global, command)
		}
		for _, guild := range r.listing.guilds {
			set.Guilds[guild] = append(set.Guilds[guild], command)
		}
	}
	for _, err := range commandset.CheckCounts(set) {
		mistakes = append(mistakes, d.locate(err))
	}
	return set, mistakes
}

// locate begins a mistake in a translation with the lines that have its text.
func (d definer) locate(err error) error {
	bad, ok := errors.AsType[*commandset.TranslationError](err)
	if !ok {
		return err
	}
	var places []string
	for _, key := range slices.Sorted(maps.Keys(d.keys)) {
		if entry, ok := d.catalog.Find(key, bad.Locale, bad.Text); ok {
			places = append(places, entry.Place().String())
		}
	}
	return fmt.Errorf("%s: %w", strings.Join(places, ", "), err)
}

func (d definer) translations(key string) map[string]string {
	d.keys[key] = true
	return d.catalog.All(key)
}

func (d definer) command(from *declaration) commandset.Command {
	key := "commands." + from.name
	command := commandset.Command{
		Type: int(from.kind.commandType()), Name: from.name, NameLocalizations: d.translations(key + ".name"),
		NSFW: from.listing.nsfw, Contexts: integers(from.listing.contexts), IntegrationTypes: integers(from.listing.installs),
	}
	if from.kind == slashRoute || from.kind == groupRoute {
		command.Description, command.DescriptionLocalizations = from.description, d.translations(key+".description")
		command.Options = d.options(from, key)
	}
	required, guildOnly := from.commonRules()
	if permissions := from.listing.permissions; permissions != nil || required != 0 {
		command.DefaultMemberPermissions = new(strconv.FormatInt(int64(*cmp.Or(permissions, &required)), 10))
	}
	if guildOnly && command.Contexts == nil && !from.listing.scoped {
		command.Contexts = []int{int(discord.InteractionContextTypeGuild)}
	}
	return command
}

// commonRules returns what holds for every subcommand, since Discord can only hide a command as a whole.
func (d *declaration) commonRules() (required discord.Permissions, guildOnly bool) {
	for i, child := range d.children {
		childRequired, childGuildOnly := child.d.commonRules()
		if i == 0 {
			required, guildOnly = childRequired, childGuildOnly
		}
		required, guildOnly = required&childRequired, guildOnly && childGuildOnly
	}
	return required | d.required, guildOnly || d.guildOnly
}

func (d definer) options(from *declaration, key string) []commandset.Option {
	var options []commandset.Option
	if from.options != nil {
		options = from.options.Definitions()
	}
	for _, child := range from.children {
		option := commandset.Option{Type: int(discord.ApplicationCommandOptionTypeSubCommand), Name: child.d.name, Description: child.d.description}
		if child.d.kind == groupRoute {
			option.Type = int(discord.ApplicationCommandOptionTypeSubCommandGroup)
		}
		option.Options = d.options(&child.d, key+".options."+option.Name)
		options = append(options, option)
	}
	for i := range options {
		option := &options[i]
		key := key + ".options." + option.Name
		_, option.Autocomplete = from.completers[option.Name]
		option.NameLocalizations, option.DescriptionLocalizations = d.translations(key+".name"), d.translations(key+".description")
		for j, choice := range option.Choices {
			option.Choices[j].NameLocalizations = d.translations(fmt.Sprintf("%s.choices.%v", key, choice.Value))
		}
	}
	return options
}

func integers[T ~int](values []T) []int {
	var converted []int
	for _, value := range values {
		converted = append(converted, int(value))
	}
	return converted
}
