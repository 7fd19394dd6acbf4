package componentstore

import (
	"context"
	"errors"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	// commitTimeout bounds one batch, with its quick retries.
	commitTimeout = 5 * time.Second
	// commitAttempts lets a batch get past connections that died in the pool.
	commitAttempts = 3
)

// commitBatch commits the writes at the front of the queue and takes them off it. It returns an
// error, and leaves the rest of them queued, only if the database is unavailable.
func (w *writer) commitBatch(ctx context.Context, batch []*write) error {
	away, err := w.attempt(ctx, batch)
	switch {
	case away:
		return err
	case err != nil && len(batch) > 1:
		// Halve the batch until the write at fault fails alone.
		half := len(batch) / 2
		if err := w.commitBatch(ctx, batch[:half]); err != nil {
			return err
		}
		return w.commitBatch(ctx, batch[half:])
	case err != nil && batch[0].background:
		w.log.Error("The database rejected a write of the component store", "error", err)
	}
	w.finish(len(batch), err)
	return nil
}

func (w *writer) attempt(ctx context.Context, batch []*write) (away bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	for range commitAttempts {
		err = w.transact(ctx, batch)
		if err == nil {
			return false, nil
		}
		if ctx.Err() != nil {
			return true, errors.Join(err, ctx.Err())
		}
		if !database.Unavailable(err) {
			return false, err
		}
	}
	return true, err
}

func (w *writer) transact(ctx context.Context, batch []*write) error {
	var records []*Record
	var onConflict string
	var heats []*heat
	var steps []func(context.Context, querier) error
	for _, job := range batch {
		if job == nil {
			continue
		}
		if job.insert != nil {
			records = append(records, &job.insert.record)
			if job.tried {
				onConflict = " ON CONFLICT (uuid) DO NOTHING" // slower, so kept for rows that may be there already
			}
			job.tried = true
		}
		for i := range job.heats {
			heats = append(heats, &job.heats[i])
		}
		if job.run != nil {
			steps = append(steps, job.run)
		}
	}
	insert := func(ctx context.Context, db querier) error {
		if len(records) == 0 {
			return nil
		}
		_, err := db.ExecContext(ctx, insertRecords(records)+onConflict)
		return err
	}
	if len(heats) == 0 && len(steps) == 0 {
		return insert(ctx, w.db) // one statement is a transaction by itself
	}
	return w.exclusively(ctx, func(tx querier) error {
		if err := insert(ctx, tx); err != nil {
			return err
		}
		// Heat comes before a sweep in the same commit.
		if err := w.dialect.writeHeat(ctx, tx, heats); err != nil {
			return err
		}
		for _, step := range steps {
			if err := step(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *writer) exclusively(ctx context.Context, work func(querier) error) error {
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after Commit
	if w.dialect.exclusive != "" {
		if _, err := tx.ExecContext(ctx, w.dialect.exclusive); err != nil {
			return err
		}
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
