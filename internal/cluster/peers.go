package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// peers is the way to the other processes on PostgreSQL.
type peers struct {
	direct database.Direct
	// scope keeps apart bots that live in different schemas of one database, where they share locks and channels.
	scope   string
	channel string
	sender  string
	// Leaders have their own session, so that no flood of locks can delay their heartbeat. It also hears the others.
	locks, leads *session
	endedTerms   sync.Map // to when their leases end
}

func (c *Cluster) joinPeers(ctx context.Context) (err error) {
	p := &peers{sender: rand.Text()}
	if err := c.db.QueryRowContext(ctx, "SELECT current_schema()").Scan(&p.scope); err != nil {
		return err
	}
	if p.direct, err = database.NewDirect(c.db); err != nil {
		return err
	}
	c.peers = p
	p.channel = fmt.Sprintf("buttonwood_%x", uint64(hash(p.scope)))
	p.locks = newSession(lockConn{peers: p}, lockRetry, c.log)
	p.leads = newSession(lockConn{peers: p, notified: c.notified}, heartbeat, c.log)
	p.locks.running.Go(p.locks.run)
	p.leads.running.Go(p.leads.run)
	c.running.Go(c.sweepRecords)
	return nil
}

// notified takes "sender" for a signal and "sender key" for a lock that came free or has other rivals.
// An empty payload stands for whatever was missed.
func (c *Cluster) notified(payload string) {
	sender, subject, _ := strings.Cut(payload, " ")
	if sender == c.peers.sender {
		return // which also gives the others the first try at a lock that we left
	}
	key, err := strconv.ParseInt(subject, 10, 64)
	if err != nil {
		wait.Wake(c.board.stale)
		return
	}
	c.peers.locks.post(request{kind: retry, key: key})
	c.peers.leads.post(request{kind: retry, key: key})
}

// sweepRecords deletes the records of locks that died with their holder and were never taken again, by taking them.
func (c *Cluster) sweepRecords() {
	for wait.For(c.open, time.Hour) == nil {
		var records []string
		err := c.db.NewRaw("SELECT name FROM cluster_leaders WHERE starts_with(name, ?)", lockRecord).Scan(c.open, &records)
		if err != nil {
			continue // there is another hour
		}
		for _, record := range records {
			key, _ := strconv.ParseInt(strings.TrimPrefix(record, lockRecord), 10, 64)
			if unlock, err := c.lock(c.open, &claim{key: key, record: record}); err == nil {
				unlock()
			}
		}
	}
}
