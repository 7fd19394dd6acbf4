package host

import (
	"context"
	"errors"
	"slices"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

var errNotMigrated = errors.New("it has migrations pending")

// MigrationSets returns the core schema and those of the plugins.
func MigrationSets(plugins []framework.Plugin) []migrations.Set {
	sets := []migrations.Set{migrations.Core}
	for _, plugin := range plugins {
		if plugin.Migrations != nil {
			sets = append(sets, migrations.Set{Name: plugin.Name, FS: plugin.Migrations})
		}
	}
	return sets
}

func (b *Bot) lockProcess(context.Context) error {
	unlock, err := database.LockProcess(b.config.Env.DatabaseURL)
	if err == nil {
		b.onStop(func(context.Context) error { unlock(); return nil })
	}
	return err
}

// opening returns the step that opens the database, and makes sure that this bot may run on it.
func opening(may database.Access) step {
	return func(b *Bot, ctx context.Context) (err error) {
		env := b.config.Env
		if b.pools, err = database.OpenPools(ctx, env.DatabaseURL, may, env.DatabaseConnections); err != nil {
			return err
		}
		b.onStop(func(context.Context) error { return b.pools.Close() })
		db := b.pools.Framework
		if err := database.CheckServer(ctx, db); err != nil {
			return err
		}
		// A mistake in the sets waits for the check of the plugins, which may have a better word for it.
		b.schema, b.schemaErr = migrations.Status(ctx, db, MigrationSets(b.config.Plugins)...)
		if err := migrations.RefuseNewer(b.schema); err != nil {
			return err
		}
		if may == database.Reads && b.mustMigrate() {
			return errors.Join(errNotMigrated, b.schemaErr)
		}
		return CheckOwner(ctx, db, b.config)
	}
}

func (b *Bot) mustMigrate() bool {
	return b.schemaErr != nil || slices.ContainsFunc(b.schema, func(s migrations.State) bool { return len(s.Pending) > 0 })
}

// firstStart reports whether the database is new, so that there is no earlier release to go back to.
func (b *Bot) firstStart() bool { return b.schemaErr == nil && len(b.schema[0].Applied) == 0 }

// migrate applies what is pending, on trial until keepMigrations.
func (b *Bot) migrate(ctx context.Context) (err error) {
	if !b.mustMigrate() {
		return nil
	}
	db := b.pools.Framework
	if b.firstStart() && database.IsPostgres(db) {
		// The cluster's own connections need its tables, and would not see them in a trial.
		if err := migrations.Apply(ctx, db, migrations.Core); err != nil {
			return err
		}
	}
	if b.trial, err = b.pools.BeginTrial(ctx); err != nil {
		return err
	}
	b.onStop(func(context.Context) error { b.trial.Undo(); return nil })
	if b.schemaErr != nil {
		return migrations.Apply(ctx, db, migrations.Core) // enough to reach the check of the plugins
	}
	return migrations.Apply(ctx, db, MigrationSets(b.config.Plugins)...)
}

func (b *Bot) keepMigrations(ctx context.Context) error { return b.trial.Keep(ctx) }

// lastingIDs ends a trial before a button is shown, whose ID would otherwise go with it.
type lastingIDs struct {
	*componentstore.Store
	trial *database.Trial
}

func (g lastingIDs) Commit(ctx context.Context, customIDs ...string) error {
	if err := g.Store.Commit(ctx, customIDs...); err != nil || len(customIDs) == 0 {
		return err
	}
	return g.trial.Keep(ctx)
}

func (g lastingIDs) StartSend(ctx context.Context, customIDs ...string) (componentstore.Send, error) {
	if len(customIDs) > 0 {
		if err := g.trial.Keep(ctx); err != nil {
			return componentstore.Send{}, err
		}
	}
	return g.Store.StartSend(ctx, customIDs...)
}
