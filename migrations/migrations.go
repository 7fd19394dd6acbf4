// Package migrations holds the framework's schema for SQLite and PostgreSQL, and applies it and those of plugins.
//
// Whatever is pending runs in one transaction, together with its entries in the history. A process that is killed
// leaves nothing half done and no lock behind, and of several that start at once, one migrates while the others wait.
package migrations

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// HistoryTable is the table that records what has been applied.
const HistoryTable = "buttonwood_migrations"

// ErrNewer means that the database has a migration that this program does not know.
var ErrNewer = errors.New("the database was migrated by a newer version of this program")

// State is how far a database has come in one set. Its lists hold file names, in order.
type State struct {
	Set     string
	Applied []string
	Pending []string
	// Unknown were applied by a newer version. Apply refuses a database that has any.
	Unknown []string
}

// Apply brings the database up to date, set after set, or changes nothing. It writes nothing if nothing is pending.
// The histories of sets that are not named are left alone, so a plugin can be removed and added again.
func Apply(ctx context.Context, db *bun.DB, sets ...Set) error {
	steps, err := pendingSteps(ctx, db, sets)
	if err != nil || len(steps) == 0 {
		return err
	}
	return exclusively(ctx, db, func(tx bun.Tx) error {
		steps, err := pendingSteps(ctx, tx, sets) // another process may have been first
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, createHistory); err != nil {
			return fmt.Errorf("creating the table %s: %w", HistoryTable, err)
		}
		for _, step := range steps {
			if err := step.run(ctx, tx); err != nil {
				return fmt.Errorf("migration %s of %q failed, and nothing was changed: %w", step.file.path, step.set.Name, err)
			}
		}
		return nil
	})
}

// Status reports the state of each set, in the order given. It writes nothing.
func Status(ctx context.Context, db *bun.DB, sets ...Set) ([]State, error) {
	states, _, err := compare(ctx, db, sets)
	return states, err
}

// RefuseNewer returns the error, wrapping [ErrNewer], that Apply gives for a database in these states, or nil.
func RefuseNewer(states []State) error {
	for _, state := range states {
		if len(state.Unknown) > 0 {
			return fmt.Errorf("%w (it has migration %s of %q) and was left untouched; run that version, or restore a backup",
				ErrNewer, state.Unknown[0], state.Set)
		}
	}
	return nil
}

type step struct {
	set  Set
	file file
}

func (s step) run(ctx context.Context, tx bun.Tx) error {
	statements, err := s.set.read(s.file)
	if err != nil {
		return err
	}
	if statements != "" {
		// Past bun, which would take a ? for a placeholder.
		if _, err := tx.Tx.ExecContext(ctx, statements); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, "INSERT INTO "+HistoryTable+" (set_name, version, file) VALUES (?, ?, ?)",
		s.set.Name, s.file.version, s.file.name())
	return err
}

func pendingSteps(ctx context.Context, db bun.IDB, sets []Set) ([]step, error) {
	states, steps, err := compare(ctx, db, sets)
	if err := RefuseNewer(states); err != nil {
		return nil, err
	}
	return steps, err
}

func compare(ctx context.Context, db bun.IDB, sets []Set) (states []State, steps []step, err error) {
	history, err := readHistory(ctx, db)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the history of migrations: %w", err)
	}
	dialect := "sqlite"
	if database.IsPostgres(db) {
		dialect = "postgres"
	}
	for _, set := range sets {
		if slices.ContainsFunc(states, func(state State) bool { return state.Set == set.Name }) {
			return nil, nil, fmt.Errorf("two sets of migrations are named %q; rename one", set.Name)
		}
		files, err := set.files(dialect)
		if err != nil {
			return nil, nil, fmt.Errorf("migrations of %q: %w", set.Name, err)
		}
		state, applied := State{Set: set.Name}, history[set.Name]
		for _, file := range files {
			if _, done := applied[file.version]; done {
				state.Applied = append(state.Applied, file.name())
				delete(applied, file.version)
			} else {
				state.Pending = append(state.Pending, file.name())
				steps = append(steps, step{set, file})
			}
		}
		for _, version := range slices.Sorted(maps.Keys(applied)) {
			state.Unknown = append(state.Unknown, applied[version])
		}
		states = append(states, state)
	}
	return states, steps, nil
}

const createHistory = `CREATE TABLE IF NOT EXISTS ` + HistoryTable + ` (
	set_name   TEXT      NOT NULL,
	version    BIGINT    NOT NULL,
	file       TEXT      NOT NULL,
	applied_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
	PRIMARY KEY (set_name, version)
)`

// readHistory returns file names by set and version.
func readHistory(ctx context.Context, db bun.IDB) (map[string]map[int64]string, error) {
	exists := "SELECT count(*) FROM sqlite_schema WHERE name = ?"
	if database.IsPostgres(db) {
		exists = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
	}
	var tables int
	if err := db.NewRaw(exists, HistoryTable).Scan(ctx, &tables); err != nil || tables == 0 {
		return nil, err
	}
	var rows []struct {
		SetName, File string
		Version       int64
	}
	if err := db.NewRaw("SELECT set_name, version, file FROM "+HistoryTable).Scan(ctx, &rows); err != nil {
		return nil, err
	}
	history := map[string]map[int64]string{}
	for _, row := range rows {
		if history[row.SetName] == nil {
			history[row.SetName] = map[int64]string{}
		}
		history[row.SetName][row.Version] = row.File
	}
	return history, nil
}
