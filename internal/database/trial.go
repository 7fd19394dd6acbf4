package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// keepAlive is well within the shortest time that PostgreSQL is told to bear with an idle transaction.
const keepAlive = 2 * time.Second

// errTrialOver sends a statement that was waiting for the trial to a connection of its own.
var errTrialOver = errors.New("the trial is over")

// A Trial is an [Alteration] through which everything on both pools passes, until it is kept or undone. A new release
// can so migrate, build its plugins on the new schema and start them, and still leave no trace if it fails or is killed.
//
// Transactions become savepoints and take turns with other writes, as on SQLite. What cannot run so ends the trial
// early, by keeping it. The methods of a nil Trial do nothing.
type Trial struct {
	pools    *Pools
	tx       *Alteration
	postgres bool
	// ctx is for every statement, since cancelling one would end the whole transaction.
	ctx      context.Context
	cancel   context.CancelFunc
	watching sync.WaitGroup

	writing *semaphore.Weighted // held for a transaction or a single write
	talking sync.Mutex          // held for a statement, and to end
	over    atomic.Bool
	outcome error
}

// BeginTrial starts a trial, which the end of ctx cuts short. No connection of the pools may be in use.
func (p *Pools) BeginTrial(ctx context.Context) (*Trial, error) {
	tx, err := Alter(ctx, p.Framework)
	if err != nil {
		return nil, err
	}
	t := &Trial{pools: p, tx: tx, postgres: IsPostgres(p.Framework), writing: semaphore.NewWeighted(1)}
	t.ctx, t.cancel = context.WithCancel(ctx)
	for _, pool := range []*pool{p.framework, p.plugins} {
		pool.trial.Store(t)
		pool.trimIdle(0)
	}
	if t.postgres {
		t.watching.Go(t.showLife)
	}
	return t, nil
}

func (t *Trial) showLife() {
	for wait.For(t.ctx, keepAlive) == nil {
		_ = t.run(false, func(tx *sql.Tx) error { return t.exec(tx, ";") }) // a loss shows at the next statement
	}
}

// Keep commits the trial, once no transaction is open in it. Later calls repeat the outcome.
func (t *Trial) Keep(ctx context.Context) error {
	if t == nil {
		return nil
	}
	if t.over.Load() {
		return t.outcome
	}
	if err := t.writing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("waiting for an open transaction, to commit the migrations: %w", err)
	}
	defer t.writing.Release(1)
	return t.end(true)
}

// Undo rolls the trial back, unless it was kept.
func (t *Trial) Undo() {
	if t != nil {
		t.cancel()
		_ = t.end(false)
		t.watching.Wait()
	}
}

func (t *Trial) end(keep bool) error {
	t.talking.Lock()
	defer t.talking.Unlock()
	if t.over.Load() {
		return t.outcome
	}
	t.cancel()
	if err := t.tx.End(keep); err != nil {
		t.outcome = fmt.Errorf("committing the migrations: %w", err)
	} else if !keep {
		t.outcome = errors.New("the start was given up")
	}
	t.over.Store(true)
	t.pools.framework.trial.Store(nil)
	t.pools.plugins.trial.Store(nil)
	return t.outcome
}

func (t *Trial) takeTurn(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	if err := t.writing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("%w: while a start migrates, writes wait for any open transaction %s", err, queueAdvice)
	}
	return nil
}

// run has statements run without interruption. If they stand alone, their failure does not spoil what follows.
func (t *Trial) run(alone bool, statements func(*sql.Tx) error) error {
	t.talking.Lock()
	defer t.talking.Unlock()
	if t.over.Load() {
		return errTrialOver
	}
	tx := t.tx.Tx.Tx
	if !alone || !t.postgres {
		return statements(tx)
	}
	if err := t.exec(tx, "SAVEPOINT trial_statement"); err != nil {
		return err
	}
	if err := statements(tx); err != nil {
		_ = t.exec(tx, "ROLLBACK TO trial_statement; RELEASE trial_statement")
		return err
	}
	return t.exec(tx, "RELEASE trial_statement")
}

func (t *Trial) exec(tx *sql.Tx, statement string) error {
	_, err := tx.ExecContext(t.ctx, statement)
	return err
}

// ignoresForeignKeys reports whether a write could miss a check or a cascade, as SQLite has them off in an alteration.
func (t *Trial) ignoresForeignKeys() (exist bool) {
	if t.postgres {
		return false
	}
	err := t.run(true, func(tx *sql.Tx) error {
		return tx.QueryRowContext(t.ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema, pragma_foreign_key_list(name) WHERE type = 'table')").Scan(&exist)
	})
	return exist || err != nil
}

type outsideKey struct{}

// OutsideTrial marks statements that must commit by themselves even during a [Trial]. They see none of its changes.
// It does nothing on SQLite, where the trial holds the one writer.
func OutsideTrial(ctx context.Context) context.Context {
	return context.WithValue(ctx, outsideKey{}, true)
}
