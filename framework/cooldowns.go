package framework

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/uptrace/bun"
)

// cooldownWindow allows a number of uses, counted from the first, for a period. They are counted in the database,
// so that a cooldown holds across restarts and replicas.
type cooldownWindow struct {
	Name   string
	Uses   int
	Period time.Duration
}

// windowOver also ends a window that reaches far beyond a new one, as those do that a clock once ahead has left.
const windowOver = `(c.resets_at <= ?2 OR c.resets_at > ?1 + 3600000)`

const chargeQuery = `INSERT INTO command_cooldowns AS c (name, uses, resets_at) VALUES (?0, 1, ?1)
ON CONFLICT (name) DO UPDATE SET
	uses = CASE WHEN ` + windowOver + ` THEN 1 ELSE c.uses + 1 END,
	resets_at = CASE WHEN ` + windowOver + ` THEN ?1 ELSE c.resets_at END
WHERE ` + windowOver + ` OR c.uses < ?3`

var errExhausted = errors.New("exhausted")

// chargeWindows takes one use from every window. If any has none left it takes nothing, and returns when to try again.
func chargeWindows(ctx context.Context, db *bun.DB, now time.Time, windows []cooldownWindow) (retryAt time.Time, err error) {
	var latest int64
	err = db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		for _, w := range windows {
			resetsAt, err := chargeWindow(ctx, tx, now, w)
			if err != nil {
				return err
			}
			latest = max(latest, resetsAt)
		}
		if latest != 0 {
			return errExhausted
		}
		return nil
	})
	switch {
	case errors.Is(err, errExhausted):
		return time.UnixMilli(latest), nil
	case err != nil:
		return time.Time{}, fmt.Errorf("charge cooldown: %w", err)
	}
	return time.Time{}, nil
}

// chargeWindow returns zero, or the end of a window that is used up.
func chargeWindow(ctx context.Context, tx bun.Tx, now time.Time, w cooldownWindow) (resetsAt int64, err error) {
	result, err := tx.ExecContext(ctx, chargeQuery, w.Name, now.Add(w.Period).UnixMilli(), now.UnixMilli(), w.Uses)
	if err != nil {
		return 0, err
	}
	if charged, err := result.RowsAffected(); err != nil || charged > 0 {
		return 0, err
	}
	err = tx.QueryRowContext(ctx, `SELECT resets_at FROM command_cooldowns WHERE name = ?`, w.Name).Scan(&resetsAt)
	return resetsAt, err
}

// refundWindows gives back the use that chargeWindows took from every window. One that is left without uses ends.
// One that began after the charge is left alone.
func refundWindows(ctx context.Context, db *bun.DB, chargedAt time.Time, windows []cooldownWindow) error {
	for _, w := range windows {
		_, err := db.ExecContext(ctx, `UPDATE command_cooldowns
			SET uses = uses - 1, resets_at = CASE WHEN uses = 1 THEN 0 ELSE resets_at END
			WHERE name = ? AND uses > 0 AND resets_at <= ?`, w.Name, chargedAt.Add(w.Period).UnixMilli())
		if err != nil {
			return fmt.Errorf("refund cooldown: %w", err)
		}
	}
	return nil
}

// pruneWindows deletes the windows that have ended. It walks the table once, in steps that keep other writers moving.
func pruneWindows(ctx context.Context, db *bun.DB, now time.Time) error {
	const step = 1000
	for after := ""; ; {
		var last sql.NullString
		var ended int
		err := db.QueryRowContext(ctx, `SELECT max(name), count(CASE WHEN resets_at <= ? THEN 1 END) FROM
			(SELECT name, resets_at FROM command_cooldowns WHERE name > ? ORDER BY name LIMIT ?) AS step`,
			now.UnixMilli(), after, step).Scan(&last, &ended)
		if err == nil && ended > 0 {
			_, err = db.ExecContext(ctx, `DELETE FROM command_cooldowns WHERE name > ? AND name <= ? AND resets_at <= ?`,
				after, last.String, now.UnixMilli())
		}
		if err != nil {
			return fmt.Errorf("prune cooldowns: %w", err)
		}
		if after = last.String; !last.Valid {
			return nil
		}
	}
}
