package componentstore

import (
	"context"
	"fmt"
)

// removalBatch is the most IDs that one commit removes, so that other writers are not held up.
const removalBatch = 200

// A selector picks one batch of IDs to remove, inside the transaction that removes them.
// It reports whether another batch may follow.
type selector func(context.Context, querier) (ids []string, more bool, err error)

// where selects the IDs that meet a condition, which may end in ORDER BY.
func where(condition string) selector {
	return func(ctx context.Context, tx querier) ([]string, bool, error) {
		ids, err := column[string](ctx, tx,
			fmt.Sprintf("SELECT uuid FROM component_ids WHERE %s LIMIT %d", condition, removalBatch))
		return ids, len(ids) == removalBatch, err
	}
}

// remove deletes what next selects, batch by batch, and returns how many IDs that was.
func (s *Store) remove(ctx context.Context, reason Reason, next selector) (int, error) {
	for total := 0; ; {
		var ids []string
		var more bool
		now := s.config.Now().UnixMilli()
		err := s.writer.do(ctx, &write{
			weight: removalBatch * rowWeight,
			run: func(ctx context.Context, tx querier) (err error) {
				if ids, more, err = next(ctx, tx); err != nil || len(ids) == 0 {
					return err
				}
				return deleteIDs(ctx, tx, ids, reason, now)
			},
		})
		if err != nil {
			s.listeners.wake() // it may have been committed all the same
			return total, err
		}
		if len(ids) > 0 {
			total += len(ids)
			s.cache.drop(ids...)
			s.listeners.wake()
		}
		if !more {
			return total, nil
		}
	}
}

// deleteIDs moves rows to the removal log.
func deleteIDs(ctx context.Context, tx querier, ids []string, reason Reason, now int64) error {
	last, err := column[int64](ctx, tx, lastRemoval)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf(`
		INSERT INTO component_removals (seq, uuid, component_id, reason, removed_at)
			SELECT %[2]d + row_number() OVER (), uuid, component_id, %[3]s, %[4]s FROM component_ids WHERE uuid IN %[1]s;
		DELETE FROM component_messages WHERE uuid IN %[1]s;
		DELETE FROM component_sends WHERE uuid IN %[1]s;
		DELETE FROM component_ids WHERE uuid IN %[1]s`,
		textList(ids), last[0], quote(string(reason)), timestamp(now)))
	return err
}
