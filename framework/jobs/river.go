package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/migrations"
)

const migrationTimeout = 5 * time.Minute

// newQueue migrates at once and not at the start, because copying a database builds the bot without starting it.
func newQueue(db *bun.DB, log *slog.Logger, clock framework.Clock, cluster framework.Cluster, background *framework.Background) (*Queue, error) {
	config := river.Config{Logger: slog.New(warnings{log.Handler()}), Test: river.TestConfig{Time: riverClock{clock}}}
	if err := migrate(db, cluster, config.Logger); err != nil {
		return nil, fmt.Errorf("create the tables for jobs: %w", err)
	}
	client, err := river.NewClient(driverFor(db), &config)
	if err != nil {
		return nil, err
	}
	q := &Queue{
		db: db, clock: clock, client: client, background: background,
		work: &declarations{byKind: map[string]declaration{}}, worker: new(atomic.Pointer[framework.Worker[struct{}]]),
	}
	background.OnStart(func(context.Context) error { return startRunner(q, config) })
	return q, nil
}

func driverFor(db *bun.DB) riverdriver.Driver[*sql.Tx] {
	if db.Dialect().Name() == dialect.PG {
		return riverdatabasesql.New(db.DB)
	}
	return riversqlite.New(db.DB)
}

// migrate takes a lock that dies with the process, and commits each version together with its record.
func migrate(db *bun.DB, cluster framework.Cluster, log *slog.Logger) error {
	ctx, cancel := context.WithTimeout(migrations.Separately(context.Background()), migrationTimeout)
	defer cancel()
	migrator, err := rivermigrate.New(driverFor(db), &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	if current, err := migrator.Validate(ctx, nil); err == nil && current.OK {
		return nil // without a write or a lock, which a tool that only reads could not take
	}
	if db.Dialect().Name() != dialect.PG {
		// On SQLite only a transaction excludes other processes.
		return db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			_, err := migrator.MigrateTx(ctx, tx.Tx, rivermigrate.DirectionUp, nil) //nolint:staticcheck // it is deprecated over PostgreSQL's enums
			return err
		})
	}
	unlock, err := cluster.Lock(ctx, "jobs.migrations")
	if err != nil {
		return err
	}
	defer unlock()
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// riverClock has River go by the bot's clock, in its queries too.
type riverClock struct{ framework.Clock }

func (c riverClock) NowOrNil() *time.Time { return new(c.Now().UTC()) }

// warnings drops River's routine chatter.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
