package componentstore_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/sqlitedialect"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// blockWrites holds the lock that writers need, as another program might.
func (w *world) blockWrites() (unblock func()) {
	tx, err := w.db.BeginTx(w.Context(), nil)
	w.ok(err)
	if database.IsPostgres(w.db) {
		_, err = tx.ExecContext(w.Context(), "LOCK component_ids, component_messages IN EXCLUSIVE MODE")
		w.ok(err)
	}
	return func() { w.ok(tx.Rollback()) }
}

func (w *world) briefly() context.Context {
	ctx, cancel := context.WithTimeout(w.Context(), 30*time.Millisecond)
	w.Cleanup(cancel)
	return ctx
}

func (w *world) unavailable(err error) {
	w.Helper()
	if !database.Unavailable(err) {
		w.Fatalf("got %v, want an error that says to try again", err)
	}
}

func TestALockedDatabaseTimesOutAndRecovers(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		cold := w.create(s, regular)
		w.skip(day)
		warm := w.create(s, componentstore.Policy{SingleUse: true})

		unblock := w.blockWrites()
		w.unavailable(s.Claim(w.briefly(), warm))
		queued := s.Queue(note, regular)
		w.unavailable(s.Commit(w.briefly(), queued))
		_, err := s.Create(w.briefly(), note, regular)
		w.unavailable(err)
		_, err = s.Lookup(w.briefly(), cold)
		w.unavailable(err)
		w.lookup(s, warm)
		unblock()

		w.ok(s.Commit(t.Context(), queued))
		w.lookup(s, cold)
		w.ok(s.Claim(t.Context(), warm)) // the claim that timed out did not use it up
		w.wantRows("component_ids", 3)
	})
}

func TestAFullDatabaseKeepsQueuedIDsAndRecoversByItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s, err := componentstore.New(t.Context(), w.db, componentstore.Config{Now: w.now, Lead: neverSweep, Logger: quiet})
	w.ok(err)
	defer func() { w.ok(s.Close(t.Context())) }()
	earlier := w.create(s, regular)

	w.exec("PRAGMA max_page_count = 1") // no more pages than there are now
	large := componentstore.ComponentId{Payload: strings.Repeat("x", componentstore.MaxPayload)}
	queued := s.Queue(large, regular)
	w.unavailable(s.Commit(t.Context(), queued))
	w.lookup(s, earlier)

	w.exec("PRAGMA max_page_count = 1000000")
	for poll := time.Tick(10 * time.Millisecond); s.Stats().Queued > 0; {
		<-poll
	}
	w.lookup(w.open(), queued)
}

func TestTheQueueIsBounded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s := w.open()
	unblock := w.blockWrites()
	large := componentstore.ComponentId{Payload: strings.Repeat("x", componentstore.MaxPayload)}
	var refused string
	for range 600 {
		refused = s.Queue(large, regular)
	}
	w.fails(s.Commit(t.Context(), refused), componentstore.ErrBusy)
	_, err := s.Create(t.Context(), large, regular)
	w.unavailable(err)
	if queued := s.Stats().Queued; queued > 512 {
		t.Errorf("%d payloads of 64 KiB are queued", queued)
	}
	// Spare the test the writing of 32 MiB.
	if s.Close(w.briefly()) == nil {
		t.Error("Close did not report the IDs that it could not write")
	}
	unblock()
}

func TestARowThatTheDatabaseRejectsFailsAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		w.exec("CREATE UNIQUE INDEX one_per_group ON component_ids (group_name)")
		grouped := componentstore.Policy{Group: "g"}
		good := []string{s.Queue(note, grouped), s.Queue(note, regular)}
		bad := s.Queue(note, grouped)
		good = append(good, s.Queue(note, regular))
		w.ok(s.Commit(t.Context(), good...))
		w.wantRows("component_ids", 3)
		_, lookupErr := s.Lookup(t.Context(), bad)
		if err := s.Commit(t.Context(), bad); err == nil || lookupErr == nil {
			t.Errorf("the rejected ID gave %v from Commit and %v from Lookup", err, lookupErr)
		}
	})
}

func TestARejectionOutlivesThousandsOfOthers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s := w.open()
	w.exec("ALTER TABLE component_ids RENAME TO elsewhere")
	first := s.Queue(note, regular)
	for range 8200 {
		s.Queue(note, regular)
	}
	w.ok(s.Flush(t.Context()))
	w.exec("ALTER TABLE elsewhere RENAME TO component_ids")
	if s.Commit(t.Context(), first) == nil {
		t.Error("an ID that was never written counts as committed")
	}
	w.create(s, regular)
}

func TestPostgresRestartedAndFrozen(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	w := newWorld(t, server.URL())
	s := w.open()
	ids := w.createMany(s, 2, permanent)

	server.Stop()
	queued := s.Queue(note, regular)
	w.unavailable(s.Commit(t.Context(), queued))
	server.Start()
	w.removes(1)(w.open().Revoke(t.Context(), ids[0]))
	w.ok(s.Commit(t.Context(), queued))
	w.gone(s, ids[0])

	server.Freeze()
	_, createErr := s.Create(w.briefly(), note, regular)
	_, lookupErr := s.Lookup(w.briefly(), ids[1]) // cached, but no longer provably stored
	server.Thaw()
	w.unavailable(createErr)
	w.unavailable(lookupErr)
	w.lookup(s, ids[1])
	w.lookup(s, w.create(s, regular))
}

// lossyConnector is SQLite behind a connection that can lose the reply to a successful commit.
type lossyConnector struct {
	driver driver.Driver
	path   string
	losses atomic.Int32
}

func (c *lossyConnector) Driver() driver.Driver { return c.driver }

func (c *lossyConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.path + "?_txlock=immediate&_pragma=busy_timeout(5000)")
	return &lossyConn{Conn: conn, connector: c}, err
}

func (c *lossyConnector) reply(err error) error {
	if err == nil && c.losses.Add(-1) >= 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}

type lossyConn struct {
	driver.Conn
	connector *lossyConnector
}

func (c *lossyConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.(driver.ConnBeginTx).BeginTx(ctx, options)
	return lossyTx{tx, c.connector}, err
}

func (c *lossyConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.Conn.(driver.ExecerContext).ExecContext(ctx, query, args)
	if strings.HasPrefix(query, "INSERT INTO component_ids") {
		err = c.connector.reply(err)
	}
	return result, err
}

type lossyTx struct {
	driver.Tx
	connector *lossyConnector
}

func (tx lossyTx) Commit() error { return tx.connector.reply(tx.Tx.Commit()) }

func TestACommitWithAnUnknownOutcomeIsSafelyRepeated(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	lossy := &lossyConnector{driver: w.db.Driver(), path: w.url}
	db := bun.NewDB(sql.OpenDB(lossy), sqlitedialect.New())
	s, err := componentstore.New(t.Context(), db, componentstore.Config{Now: w.now, Lead: neverSweep, Logger: quiet})
	w.ok(err)
	defer func() { w.ok(errors.Join(s.Close(t.Context()), db.Close())) }()
	once := componentstore.Policy{SingleUse: true}

	lossy.losses.Store(1)
	id := w.create(s, once)
	w.wantRows("component_ids", 1)
	lossy.losses.Store(1)
	w.ok(s.Claim(t.Context(), id))
	w.fails(s.Claim(t.Context(), id), componentstore.ErrUsed)

	// With every reply lost the caller is told of a failure, so the claim must not stand.
	id = w.create(s, once)
	lossy.losses.Store(1000)
	w.unavailable(s.Claim(t.Context(), id))
	lossy.losses.Store(0)
	w.ok(s.Claim(t.Context(), id))
}
