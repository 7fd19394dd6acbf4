package componentstore

import (
	"context"
	"errors"
	"fmt"
)

// Timed is an ID with a deadline.
type Timed struct {
	Record
	// Claimed says that it is single-use, and that it or another in its group has been used.
	Claimed bool
}

// DeadlinesOn returns the IDs with a deadline that a message shows, past or to come, the earliest first.
func (s *Store) DeadlinesOn(ctx context.Context, messageID uint64) ([]Timed, error) {
	query := fmt.Sprintf(`SELECT ids.uuid, claim IS NOT NULL FROM component_messages shown JOIN component_ids ids ON ids.uuid = shown.uuid
		WHERE message_id = %d AND deadline IS NOT NULL ORDER BY %s, ids.uuid`, int64(messageID), s.dialect.deadline)
	var row Timed
	var listed, timed []Timed
	if err := eachRow(ctx, s.reader, query, []any{&row.UUID, &row.Claimed}, func() { listed = append(listed, row) }); err != nil {
		return nil, failed("read a message's deadlines", err)
	}
	for _, id := range listed {
		if record, err := s.Peek(ctx, id.UUID); err == nil {
			timed = append(timed, Timed{record, id.Claimed})
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return timed, nil
}
