package framework

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Setting describes one of a plugin's server settings to an editor, such as commands/settings.
type Setting struct {
	Name, Label, Description string
	// Input is what changes it: a channel menu, a role menu, a string menu of its Choices, or a text input.
	Input        discord.ComponentType
	Choices      []Choice[string]
	ChannelTypes []discord.ChannelType
	// Least and Most count its values.
	Least, Most int
	// Paragraph says that its text may have several lines. A list has one for each value.
	Paragraph bool
	// Posts and Grants are the tags bot:"post" and bot:"grant".
	Posts, Grants bool

	// Values are those in force, as text; a channel or a role is its ID.
	Values []string
	// Chosen is false while the default holds.
	Chosen bool
	// Deleted counts the channels or roles that were chosen, and have been deleted since.
	Deleted int
	// Withheld are the roles that were chosen to be handed out, and are left out of Values while they are too powerful.
	Withheld []string
}

// HasServerSettings reports whether the plugin declares any.
func (p Plugin) HasServerSettings() bool { return p.ServerSettings.of != nil }

// Settings describes a plugin's server settings in a language, with a guild's values as the database has them.
func (s *CommandSystem) Settings(ctx context.Context, language discord.Locale, guild snowflake.ID, plugin string) ([]Setting, error) {
	table := s.settings.store.Tables[plugin]
	if table == nil {
		return nil, nil
	}
	stored, err := s.settings.store.Read(ctx, table, guild)
	if err != nil {
		return nil, err
	}
	reader, settings := s.speaking(language), make([]Setting, len(table.Fields))
	for i, field := range table.Fields {
		value, chosen := field.In(stored)
		setting := Setting{
			Name: field.Name, Label: reader.label(labelOf(field)), Description: reader.label(field.Description),
			Input: field.Input(), ChannelTypes: field.ChannelTypes(), Paragraph: field.Paragraph(), Posts: field.Posts, Grants: field.Grants,
			Values: value.Values, Chosen: chosen, Deleted: value.Deleted, Withheld: value.Withheld,
		}
		setting.Least, setting.Most = field.Counts()
		for value, label := range field.Choices {
			setting.Choices = append(setting.Choices, Choice[string]{Name: reader.label(label), Value: value})
		}
		settings[i] = setting
	}
	return settings, nil
}

// ChangeSettings gives the named server settings new [Setting.Values] on every replica, and leaves the others alone.
// Nil resets one. If any does not fit its tags, or Validate objects, nothing changes and the error is a [*Refusal]
// in the language. It is for the caller to vet channels and roles.
func (s *CommandSystem) ChangeSettings(ctx context.Context, language discord.Locale, guild snowflake.ID, plugin string, values map[string][]string) error {
	table, reader := s.settings.store.Tables[plugin], s.speaking(language)
	if table == nil || guild == 0 {
		return fmt.Errorf("change the settings of plugin %q: it takes a guild, and a plugin of this bot that has ServerSettings", plugin)
	}
	checked := map[*bind.Setting][]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		setting := table.Find(name)
		if setting == nil {
			return fmt.Errorf("plugin %s has no server setting %q", plugin, name)
		}
		if checked[setting] = nil; values[name] == nil {
			continue
		}
		var problem *bind.Problem
		if checked[setting], problem = setting.Check(values[name]); problem != nil {
			problem.Input = reader.label(labelOf(setting))
			return reader.explainInput(problem)
		}
	}
	return s.settings.store.Change(ctx, table, guild, func(stored bind.Stored) error {
		for setting, texts := range checked {
			setting.Put(stored, texts)
		}
		if err := table.Decode(stored).Validate(); err != nil {
			return Refuse(reader.label(err.Error()))
		}
		return nil
	})
}

// speaking stands in for an interaction where only its language matters.
func (s *CommandSystem) speaking(language discord.Locale) *Interaction {
	return &Interaction{in: &wire.Interaction{Header: wire.Header{Locale: language}}, system: s, config: s.files.current()}
}
