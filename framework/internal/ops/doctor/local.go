package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// history is the outcome of reading which migrations a database has.
type history struct {
	states []migrations.State
	err    error
}

func (e *examination) checkDatabase(ctx context.Context) finding {
	url := e.config.Env.DatabaseURL
	db, err := database.OpenReadOnly(ctx, url)
	if errors.Is(err, database.ErrNoFile) {
		return found(noted, "%v (or, if the bot is new, let its first start create the file)", err)
	}
	if err != nil {
		return failure(err)
	}
	defer db.Close()
	e.history = &history{}
	e.history.states, e.history.err = migrations.Status(ctx, db, host.MigrationSets(e.config.Plugins)...)
	if database.IsPostgres(db) {
		return found(passed, "PostgreSQL answers")
	}
	return found(passed, "SQLite, at %s", url)
}

func (e *examination) checkMigrations(context.Context) finding {
	if e.history == nil {
		return found(skipped, "needs a database")
	}
	if err := errors.Join(e.history.err, migrations.RefuseNewer(e.history.states)); err != nil {
		return failure(err)
	}
	var pending []string
	for _, state := range e.history.states {
		for _, file := range state.Pending {
			pending = append(pending, state.Set+"/"+file)
		}
	}
	if len(pending) > 0 {
		return found(noted, "the next start applies %s", strings.Join(pending, ", "))
	}
	return found(passed, "all are applied")
}

func (e *examination) checkPlugins(ctx context.Context) finding {
	var err error
	if e.bot, err = host.Inspect(ctx, e.config); err != nil {
		return failure(err)
	}
	return found(passed, "their declarations, bot.toml and the translations are valid")
}
