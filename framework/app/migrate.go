package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

type migrateCommand struct {
	Status migrateStatusCommand `cmd:"" help:"List the migrations that are applied, and those that the next start applies."`
}

type migrateStatusCommand struct{}

func (migrateStatusCommand) Run(ctx context.Context, p *program) error {
	config, err := p.configured()
	if err != nil {
		return err
	}
	db, err := database.OpenReadOnly(ctx, config.Env.DatabaseURL)
	if err != nil {
		return err
	}
	defer db.Close()
	states, err := migrations.Status(ctx, db, host.MigrationSets(p.plugins)...)
	if err != nil {
		return err
	}
	table := newTable()
	fmt.Fprintln(table, "SET\tMIGRATION\tSTATE")
	for _, state := range states {
		list := func(files []string, as string) {
			for _, file := range files {
				fmt.Fprintf(table, "%s\t%s\t%s\n", state.Set, file, as)
			}
		}
		list(state.Applied, "applied")
		list(state.Pending, "pending")
		list(state.Unknown, "unknown")
	}
	return errors.Join(table.Flush(), migrations.RefuseNewer(states))
}

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

// coreState fails for a database that no bot has used, and for one from a newer version.
func coreState(ctx context.Context, db *bun.DB) (migrations.State, error) {
	states, err := migrations.Status(ctx, db, migrations.Core)
	if err != nil {
		return migrations.State{}, err
	}
	if len(states[0].Applied) == 0 {
		return states[0], errors.New("no bot has run on this database; work in the bot's folder, or correct DATABASE_URL")
	}
	return states[0], migrations.RefuseNewer(states)
}
