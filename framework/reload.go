package framework

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const reloadTopic = "reload"

// configuration is all that the files decide. A reload swaps it whole.
type configuration struct {
	settings map[string]any
	translator
	commands commandset.Set
	// version is a digest of the files.
	version string
}

// Changes lists what a reload changes, one line for each difference.
type Changes struct {
	// Commands is how Discord's commands differ from the bot's.
	Commands []string
	// Settings names the keys of bot.toml whose values differ.
	Settings []string
	// Translations names the translations that differ.
	Translations []string
	// Version identifies the files that were read, for [CommandSystem.ReloadVersion].
	Version string
}

// None reports whether there is no difference at all.
func (c Changes) None() bool { return len(c.Commands)+len(c.Settings)+len(c.Translations) == 0 }

// ErrFilesChanged says that bot.toml or a translation is no longer what was previewed.
var ErrFilesChanged = errors.New("the files have changed since the preview")

// FileError says why bot.toml or a translation file was refused, by line or key.
type FileError struct{ Err error }

func (e *FileError) Error() string { return e.Err.Error() }

func (e *FileError) Unwrap() error { return e.Err }

// reloader holds the configuration that is in force, and keeps Discord's commands in step with it.
type reloader struct {
	services wiring.Services
	plugins  []Plugin
	syncer   *commandset.Syncer
	// declared is the top-level commands. It is set once, before the bot starts.
	declared []*route

	config    atomic.Pointer[configuration]
	reloading sync.Mutex
}

func newReloader(services wiring.Services, plugins []Plugin) (*reloader, error) {
	r := &reloader{services: services, plugins: plugins, syncer: &commandset.Syncer{
		Rest: services.Client, DB: services.DB, ApplicationID: services.Client.ApplicationID(), DevGuild: services.DevGuild, Log: services.Log,
		IDs: new(commandset.IDs),
	}}
	config, err := r.readFiles()
	r.config.Store(config)
	return r, err
}

func (r *reloader) current() *configuration { return r.config.Load() }

// declare adds the bot's commands to the configuration that it starts with.
func (r *reloader) declare(commands []*route) (mistakes []error) {
	config := *r.current()
	mistakes = config.define(commands)
	r.declared = commands
	r.config.Store(&config)
	return mistakes
}

func (r *reloader) Diff(ctx context.Context) ([]commandset.Change, error) {
	return r.syncer.Diff(ctx, r.current().commands)
}

func (r *reloader) Sync(ctx context.Context) ([]commandset.Change, error) {
	return r.sync(ctx, r.current().commands)
}

func (r *reloader) preview(ctx context.Context) (Changes, error) {
	next, err := r.reread()
	if err != nil {
		return Changes{}, err
	}
	commands, err := r.syncer.Diff(ctx, next.commands)
	return r.changes(next, commands), err
}

// reload takes any files if version is nil.
func (r *reloader) reload(ctx context.Context, version *string) (Changes, error) {
	changes, err := r.reloadHere(ctx, version)
	if err != nil {
		return changes, err
	}
	if err := r.services.Cluster.Signal(ctx, reloadTopic); err != nil {
		return changes, fmt.Errorf("reloaded here, but could not tell the other replicas: %w", err)
	}
	return changes, nil
}

func (r *reloader) reloadHere(ctx context.Context, version *string) (Changes, error) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	next, err := r.reread()
	if err != nil {
		return Changes{}, err
	}
	if version != nil && *version != next.version {
		return Changes{}, ErrFilesChanged
	}
	commands, err := r.sync(ctx, next.commands)
	if err != nil {
		return Changes{}, err
	}
	changes := r.changes(next, commands)
	r.config.Store(next)
	return changes, nil
}

// follow takes up each reload that any replica makes, until stop is called.
func (r *reloader) follow() (stop func()) {
	return r.services.Cluster.Watch(reloadTopic, r.followReload)
}

func (r *reloader) followReload(context.Context) error {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	if next, err := r.reread(); err != nil {
		r.services.Log.Error("this replica keeps its old settings, because its copy of the files is bad", "error", err)
	} else {
		r.config.Store(next)
	}
	return nil
}

func (r *reloader) sync(ctx context.Context, commands commandset.Set) ([]commandset.Change, error) {
	unlock, err := r.services.Cluster.Lock(ctx, "sync-commands")
	if err != nil {
		return nil, err
	}
	defer unlock()
	return r.syncer.Sync(ctx, commands)
}

func (r *reloader) changes(next *configuration, commands []commandset.Change) Changes {
	current := r.current()
	changes := Changes{Translations: locale.Diff(current.catalog, next.catalog), Version: next.version}
	for _, change := range commands {
		changes.Commands = append(changes.Commands, change.String())
	}
	for _, plugin := range r.plugins {
		if table, ok := next.settings[plugin.Name]; ok {
			changes.Settings = append(changes.Settings, settings.Changes(plugin.Name, current.settings[plugin.Name], table)...)
		}
	}
	return changes
}

func (r *reloader) reread() (*configuration, error) {
	next, err := r.readFiles()
	if err == nil {
		err = errors.Join(next.define(r.declared)...)
	}
	if err != nil {
		return nil, &FileError{err}
	}
	return next, nil
}

func (r *reloader) readFiles() (*configuration, error) {
	config := &configuration{settings: map[string]any{}}
	for _, plugin := range r.plugins {
		if plugin.Settings.defaults != nil {
			config.settings[plugin.Name] = plugin.Settings.defaults()
		}
	}
	var err error
	files := textfile.NewDigest(r.services.Files)
	config.translator, err = loadTranslations(files, r.plugins, r.services.Log)
	err = errors.Join(settings.DecodeTables(files, config.settings), err)
	config.version = files.Sum()
	return config, err
}

// define adds the commands, whose names and descriptions depend on the translations.
func (c *configuration) define(commands []*route) (mistakes []error) {
	d := definer{catalog: c.catalog, keys: map[string]bool{}}
	c.commands, mistakes = d.define(commands)
	return slices.Concat(mistakes, unknownKeys(c.catalog, d.keys), clashingKeys(c.catalog))
}
