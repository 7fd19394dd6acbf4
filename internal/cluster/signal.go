package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// backupPoll is for what no notification or change of the file told of.
	backupPoll = time.Minute
	// filePoll is the one way to hear from a command-line tool on SQLite.
	filePoll = time.Second
)

// board is what this process knows of the topics.
type board struct {
	stale chan struct{} // asks for a poll now

	mu       sync.Mutex
	versions map[string]int64
	watchers map[string][]*watcher
	unsent   map[string]bool
}

func newBoard() *board {
	return &board{
		stale:    make(chan struct{}, 1),
		versions: map[string]int64{},
		watchers: map[string][]*watcher{},
		unsent:   map[string]bool{},
	}
}

// Signal makes every process run its watchers of topic at least once from now on; signals that come close together
// may share a run. It returns when this process's have run, with their errors, so a watcher must not call it for its
// own topic. If the database fails, Signal says so and keeps trying in the background.
//
// Each topic is a row that is polled and never deleted, so topics should be a fixed few.
func (c *Cluster) Signal(ctx context.Context, topic string) error {
	if c.open.Err() != nil {
		return ErrClosed
	}
	version, err := c.publish(ctx, topic)
	c.board.mu.Lock()
	if err == nil {
		c.board.versions[topic] = version
	} else {
		wait.Wake(c.board.stale)
	}
	watchers := slices.Clone(c.board.watchers[topic])
	c.board.mu.Unlock()

	var runs []*run
	for _, w := range watchers {
		runs = append(runs, w.request())
	}
	for i, run := range runs {
		select {
		case <-run.done:
			err = errors.Join(err, run.err)
		case <-watchers[i].stopped:
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		}
	}
	return err
}

// publish raises a topic's version, or leaves it for the next poll to raise.
func (c *Cluster) publish(ctx context.Context, topic string) (version int64, err error) {
	query, args := `INSERT INTO cluster_signals (topic, version) VALUES (?, 1)
		ON CONFLICT (topic) DO UPDATE SET version = cluster_signals.version + 1 RETURNING version`, []any{topic}
	if c.peers != nil {
		query = "WITH raised AS (" + query + ") SELECT version FROM raised, pg_notify(?, ?)"
		args = append(args, c.peers.channel, c.peers.sender)
	}
	if err = c.db.QueryRowContext(ctx, query, args...).Scan(&version); err != nil {
		c.board.mu.Lock()
		defer c.board.mu.Unlock()
		c.board.unsent[topic] = true
		return 0, fmt.Errorf("signalling %q to other processes: %w", topic, err)
	}
	return version, nil
}

func (c *Cluster) poll() {
	var failures wait.Outage
	pauses := wait.Backoff{First: firstRetry, Longest: lastRetry}
	for pause := backupPoll; c.awaitNews(pause); {
		err := errors.Join(c.resend(), c.readVersions(c.open))
		failures.Note(c.open, c.log, "cannot exchange signals with other processes; retrying", err)
		if pause = backupPoll; err != nil {
			pause = pauses.Next()
		} else {
			pauses.Reset()
		}
	}
}

// awaitNews returns when there may be some, or after longest. It reports false once the cluster is closed.
func (c *Cluster) awaitNews(longest time.Duration) bool {
	timeout := time.After(longest)
	for {
		var look <-chan time.Time
		if c.peers == nil {
			look = time.After(filePoll)
		}
		select {
		case <-c.open.Done():
			return false
		case <-timeout:
			return true
		case <-c.board.stale:
			return true
		case <-look:
			if c.file.written() {
				return true
			}
		}
	}
}

// fileWatch notices commits to a SQLite file without a query.
type fileWatch struct {
	path     string
	modified time.Time
	recently bool
}

// written also reports true once more after a change, since a later commit may have left the same time on the log.
func (f *fileWatch) written() bool {
	var modified time.Time
	if info, err := os.Stat(f.path + "-wal"); err == nil {
		modified = info.ModTime()
	}
	changed, again := !modified.Equal(f.modified), f.recently
	f.modified, f.recently = modified, changed
	return changed || again
}

func (c *Cluster) resend() (err error) {
	c.board.mu.Lock()
	topics := slices.Collect(maps.Keys(c.board.unsent))
	clear(c.board.unsent)
	c.board.mu.Unlock()
	for _, topic := range topics {
		_, failure := c.publish(c.open, topic)
		err = errors.Join(err, failure)
	}
	return err
}

// readVersions wakes the watchers of each topic that has changed.
func (c *Cluster) readVersions(ctx context.Context) error {
	var topics []string
	var versions []int64
	if err := c.db.NewRaw("SELECT topic, version FROM cluster_signals").Scan(ctx, &topics, &versions); err != nil {
		return err
	}
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	for i, topic := range topics {
		if c.board.versions[topic] != versions[i] { // not "less than": a backup may have been restored
			c.board.versions[topic] = versions[i]
			for _, w := range c.board.watchers[topic] {
				w.request()
			}
		}
	}
	return nil
}
