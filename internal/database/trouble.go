package database

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// stallAfter tells a pool that is stuck from one that is merely busy.
	stallAfter = time.Second
	// diskMemory is how long one write that found no room counts. A smaller one may fit meanwhile.
	diskMemory = 3 * time.Second
)

var (
	errDiskFull   = errors.New("the database's disk is full, or refuses writes; make room on it")
	errServerFull = errors.New("PostgreSQL is out of connections; raise its max_connections, lower DATABASE_CONNECTIONS or stop other clients")
)

// activity remembers when something last happened.
type activity struct{ last atomic.Pointer[time.Time] }

func (a *activity) note() { a.last.Store(new(time.Now())) }

func (a *activity) within(span time.Duration) bool {
	last := a.last.Load()
	return last != nil && time.Since(*last) < span
}

func (p *sqlitePool) exhausted() bool { return len(p.loans) == cap(p.loans) && !p.within(stallAfter) }

// diskWatch remembers writes that found no room.
type diskWatch struct{ failures activity }

// note returns err, with the cause spelt out if that is a full disk.
func (d *diskWatch) note(err error) error {
	if err == nil || !diskFull(err) {
		return err
	}
	d.failures.note()
	return fmt.Errorf("%w (%w)", errDiskFull, err)
}

func (d *diskWatch) full() bool { return d.failures.within(diskMemory) }
