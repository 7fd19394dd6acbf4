package componentstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// Store is a durable map from UUID to [ComponentId]. It is safe for concurrent use.
type Store struct {
	config  Config
	dialect dialect
	reader  *sql.DB
	loader  *loader
	closeDB func() error

	earliestDeadline *sql.Stmt
	onDeadline       atomic.Pointer[func(time.Time)]
	// injectedClock says that config.Now cannot also time the cache's lease.
	injectedClock bool

	cache     *cache
	log       *removalLog
	writer    *writer
	heater    *heater
	binder    *binder
	listeners *listeners

	sweeping     chan struct{} // holds a value while a sweep runs
	mark         mark          // for the holder of sweeping
	swept        atomic.Bool
	stopSweeping context.CancelFunc
	sweeper      sync.WaitGroup

	closing sync.Once
	closed  atomic.Bool

	hits, misses, evictions atomic.Uint64
}

// Open opens the database at url, which is a postgres:// URL or the path of a SQLite file, brings
// its schema up to date and returns a store on it. [Store.Close] closes the database too.
func Open(ctx context.Context, url string, config Config) (*Store, error) {
	db, err := database.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := migrations.Apply(ctx, db, migrations.Core); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s, err := New(ctx, db, config)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.closeDB = db.Close
	return s, nil
}

// New returns a store on a database to which [migrations.Core] has been applied.
// The caller closes db, after the store.
func New(ctx context.Context, db *bun.DB, config Config) (*Store, error) {
	injectedClock := config.Now != nil
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	s := &Store{
		config:   config,
		dialect:  sqliteDialect,
		reader:   db.DB,
		closeDB:  func() error { return nil },
		sweeping: make(chan struct{}, 1),

		injectedClock: injectedClock,
	}
	if database.IsPostgres(db) {
		s.dialect = postgresDialect
	}
	places, err := readPlaces(ctx, s.reader)
	if err != nil {
		return nil, fmt.Errorf("start the component store: %w", err)
	}
	if s.loader, err = newLoader(ctx, s.reader, s.dialect); err != nil {
		return nil, fmt.Errorf("start the component store: %w", err)
	}
	if s.earliestDeadline, err = prepareEarliestDeadline(ctx, s.reader, s.dialect); err != nil {
		return nil, errors.Join(fmt.Errorf("start the component store: %w", err), s.loader.close())
	}
	s.cache = newCache(config.CacheSize)
	if s.log, err = followRemovals(ctx, s.reader, s.cache); err != nil {
		s.cache.close()
		return nil, errors.Join(fmt.Errorf("start the component store: %w", err), s.loader.close(), s.earliestDeadline.Close())
	}
	s.writer = newWriter(db.DB, s.dialect, s.cache, config.Logger)
	s.heater = newHeater(s.writer, config.slack())
	s.binder = newBinder(s.writer, config.Now)
	s.listeners = newListeners(s.reader, s.writer, config.Logger, places)
	s.startSweeping()
	return s, nil
}

// Flush waits until everything queued so far is written and the removal listeners have caught up.
func (s *Store) Flush(ctx context.Context) error {
	if err := s.flushWrites(ctx); err != nil {
		return err
	}
	return s.listeners.catchUp(ctx)
}

func (s *Store) flushWrites(ctx context.Context) error {
	s.heater.flush()
	s.binder.flush()
	return s.writer.drain(ctx)
}

// Close writes what is queued and stops the store. It gives removal listeners a second to catch up;
// the removals that they have not reached wait in the database. Later calls do nothing.
func (s *Store) Close(ctx context.Context) error {
	var err error
	s.closing.Do(func() {
		s.stopSweeping()
		s.sweeper.Wait()
		s.listeners.close(ctx)
		s.closed.Store(true)
		flushErr := s.flushWrites(ctx)
		if flushErr == nil {
			s.noteLastUptime(ctx)
		}
		s.writer.stop()
		s.cache.close()

		// A driver may sit out its own time-out on a database that does not answer.
		released := make(chan error, 1)
		go func() {
			<-s.writer.stopped
			released <- errors.Join(s.loader.close(), s.earliestDeadline.Close(), s.log.close(), s.closeDB())
		}()
		select {
		case err = <-released:
		case <-ctx.Done():
			err = ctx.Err()
		}
		err = failed("close the component store", errors.Join(flushErr, err))
	})
	return err
}

// failed says what was being done when err, which may be nil, happened.
func failed(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", action, err)
}
