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
// A file that has the number of an applied one but other statements is refused.
func Apply(ctx context.Context, db *bun.DB, sets ...Set) error {
	steps, err := pendingSteps(ctx, db, sets)
	if err != nil || !slices.ContainsFunc(steps, func(s step) bool { return !s.applied }) {
		return err
	}
	return exclusively(ctx, db, func(tx bun.Tx) error {
		steps, err := pendingSteps(ctx, tx, sets) // another process may have been first
		if err != nil {
			return err
		}
		if err := prepareHistory(ctx, tx); err != nil {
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

// Separately returns a context for the statements of a library that migrates its own tables in several commits.
// A bot's constructors otherwise run inside the transaction of any pending migrations. On PostgreSQL these statements
// do not: they stay if the start fails, and see nothing that it has changed. On SQLite it makes no difference.
func Separately(ctx context.Context) context.Context { return database.OutsideTrial(ctx) }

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
	set      Set
	file     file
	checksum string
	applied  bool // and lacks only its checksum
}

func (s step) run(ctx context.Context, tx bun.Tx) error {
	if s.applied {
		return record(ctx, tx, s)
	}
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
	return record(ctx, tx, s)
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
		state, missing, err := set.compare(dialect, history[set.Name])
		if err != nil {
			return nil, nil, fmt.Errorf("migrations of %q: %w", set.Name, err)
		}
		states, steps = append(states, state), append(steps, missing...)
	}
	return states, steps, nil
}

func (s Set) compare(dialect string, applied map[int64]entry) (state State, steps []step, err error) {
	files, err := s.files(dialect)
	if err != nil {
		return state, nil, err
	}
	state.Set = s.Name
	for _, file := range files {
		checksum, err := s.checksum(file)
		if err != nil {
			return state, nil, err
		}
		earlier, done := applied[file.version]
		if !earlier.Checksum.Valid {
			steps = append(steps, step{s, file, checksum, done})
		}
		if !done {
			state.Pending = append(state.Pending, file.name())
			continue
		}
		if err := earlier.differs(file, checksum); err != nil {
			return state, nil, err
		}
		state.Applied = append(state.Applied, file.name())
		delete(applied, file.version)
	}
	for _, version := range slices.Sorted(maps.Keys(applied)) {
		state.Unknown = append(state.Unknown, applied[version].File)
	}
	return state, steps, nil
}
