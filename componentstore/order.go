package componentstore

import (
	"context"
	"time"
)

// An orderClock times sends, in real Unix nanoseconds. Replicas' clocks may differ, so what is stored is on the database's.
type orderClock struct {
	now func() int64
	// query reads the database's clock. It is empty if that is this machine's.
	query string
	// offset leads from now to the database's clock. Only the writer uses it.
	offset int64
}

// compare moves the offset no further than a reading of the database's clock demands, so that
// the time which the reading takes does not disturb the order of this process's own sends.
func (c *orderClock) compare(ctx context.Context, db querier) error {
	if c.query == "" {
		return nil
	}
	asked := c.now()
	server, err := column[int64](ctx, db, c.query)
	if err == nil {
		c.offset = min(max(c.offset, server[0]-c.now()), server[0]-asked)
	}
	return err
}

// horizon is a stored time beyond which only a clock that was ahead can have written.
func (c *orderClock) horizon() int64 { return c.now() + c.offset + int64(time.Hour) }
