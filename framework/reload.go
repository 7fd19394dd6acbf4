package framework

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
)

const reloadTopic = "reload"

// configuration is all that the files decide. A reload swaps it whole.
type configuration struct {
	settings map[string]any
	catalog  *locale.Catalog
	commands commandset.Set
}

// Changes lists what a reload changes, one line for each difference.
type Changes struct {
	// Commands is how Discord's commands differ from the bot's.
	Commands []string
	// Settings names the keys of bot.toml whose values differ.
	Settings []string
	// Translations names the translations that differ.
	Translations []string
}

// None reports whether there is no difference at all.
func (c Changes) None() bool { return len(c.Commands)+len(c.Settings)+len(c.Translations) == 0 }

// FileError says why bot.toml or a translation file was refused, by line or key.
type FileError struct{ Err error }

func (e *FileError) Error() string { return e.Err.Error() }

func (e *FileError) Unwrap() error { return e.Err }

// PreviewReload returns what [CommandSystem.Reload] would change, and writes nothing.
func (s *CommandSystem) PreviewReload(ctx context.Context) (Changes, error) {
	next, err := s.reread()
	if err != nil {
		return Changes{}, err
	}
	commands, err := s.syncer.Diff(ctx, next.commands)
	return s.changes(next, commands), err
}

// Reload rereads bot.toml and the translations, makes Discord's commands match the bot's, and puts the files in
// force all at once. Every other replica then rereads its own copy. A bad file gives a [*FileError] and changes nothing.
func (s *CommandSystem) Reload(ctx context.Context) (Changes, error) {
	changes, err := s.reloadHere(ctx)
	if err != nil {
		return changes, err
	}
	if err := s.services.Cluster.Signal(ctx, reloadTopic); err != nil {
		return changes, fmt.Errorf("reloaded here, but could not tell the other replicas: %w", err)
	}
	return changes, nil
}

func (s *CommandSystem) reloadHere(ctx context.Context) (Changes, error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	next, err := s.reread()
	if err != nil {
		return Changes{}, err
	}
	commands, err := s.sync(ctx, next.commands)
	if err != nil {
		return Changes{}, err
	}
	changes := s.changes(next, commands)
	s.config.Store(next)
	return changes, nil
}

// followReload takes up a reload that any replica has made.
func (s *CommandSystem) followReload(context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	if next, err := s.reread(); err != nil {
		s.services.Log.Error("this replica keeps its old settings, because its copy of the files is bad", "error", err)
	} else {
		s.config.Store(next)
	}
	return nil
}

func (s *CommandSystem) sync(ctx context.Context, commands commandset.Set) ([]commandset.Change, error) {
	unlock, err := s.services.Cluster.Lock(ctx, "sync-commands")
	if err != nil {
		return nil, err
	}
	defer unlock()
	return s.syncer.Sync(ctx, commands)
}

func (s *CommandSystem) changes(next *configuration, commands []commandset.Change) Changes {
	current := s.config.Load()
	changes := Changes{Translations: locale.Diff(current.catalog, next.catalog)}
	for _, change := range commands {
		changes.Commands = append(changes.Commands, change.String())
	}
	for _, plugin := range s.plugins {
		if table, ok := next.settings[plugin.Name]; ok {
			changes.Settings = append(changes.Settings, settings.Changes(plugin.Name, current.settings[plugin.Name], table)...)
		}
	}
	return changes
}

func (s *CommandSystem) reread() (*configuration, error) {
	next, err := s.readFiles()
	if err == nil {
		err = errors.Join(next.define(s.table.Load())...)
	}
	if err != nil {
		return nil, &FileError{err}
	}
	return next, nil
}

func (s *CommandSystem) readFiles() (*configuration, error) {
	config := &configuration{settings: map[string]any{}}
	for _, plugin := range s.plugins {
		if plugin.Settings.defaults != nil {
			config.settings[plugin.Name] = plugin.Settings.defaults()
		}
	}
	var err error
	config.catalog, err = s.loadTranslations()
	return config, errors.Join(settings.DecodeTables(s.services.Files, config.settings), err)
}

// define adds the commands, whose names and descriptions depend on the translations.
func (c *configuration) define(t *table) (mistakes []error) {
	d := definer{catalog: c.catalog, keys: map[string]bool{}}
	c.commands, mistakes = d.define(t.topLevel)
	return slices.Concat(mistakes, unknownKeys(c.catalog, d.keys), clashingKeys(c.catalog))
}
