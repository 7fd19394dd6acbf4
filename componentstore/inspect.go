package componentstore

import (
	"context"
	"fmt"
	"slices"
)

// Stats counts what one store has done since it was opened.
type Stats struct {
	// Hits and Misses count the lookups that the cache did and did not answer.
	Hits, Misses uint64
	// Evictions counts the idle IDs that this store has swept.
	Evictions uint64
	// Queued is the number of writes now waiting for the database.
	Queued int
}

// Stats returns the store's counters, without asking the database.
func (s *Store) Stats() Stats {
	return Stats{Hits: s.hits.Load(), Misses: s.misses.Load(), Evictions: s.evictions.Load(), Queued: s.writer.queued()}
}

// Count is the number of stored IDs of one kind and lifespan.
type Count struct {
	Kind     string
	Lifespan Lifespan
	IDs      int
}

// Count counts the stored IDs, ordered by kind and lifespan. It takes time in proportion to their number.
func (s *Store) Count(ctx context.Context) ([]Count, error) {
	var counts []Count
	var row Count
	query := "SELECT lifespan, " + s.dialect.kind + ", count(*) FROM component_ids GROUP BY 1, 2 ORDER BY 2, 1"
	err := eachRow(ctx, s.reader, query, []any{&row.Lifespan, &row.Kind, &row.IDs}, func() {
		row.Kind = unescape(row.Kind)
		counts = append(counts, row)
	})
	return counts, failed("count component IDs", err)
}

// Kinds returns the kinds of the stored IDs, sorted. It takes one index probe per kind.
func (s *Store) Kinds(ctx context.Context) ([]string, error) {
	var kinds []string
	for _, lifespan := range []Lifespan{Regular, Permanent} {
		stored, err := s.storedKinds(ctx, lifespan)
		if err != nil {
			return nil, failed("list the kinds of component IDs", err)
		}
		for _, kind := range stored {
			kinds = append(kinds, unescape(kind))
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds), nil
}

// storedKinds returns kinds as the table spells them, skipping from each to the next in the index.
func (s *Store) storedKinds(ctx context.Context, lifespan Lifespan) ([]string, error) {
	var kinds []string
	for after := ">= ''"; ; {
		next, err := column[string](ctx, s.reader, fmt.Sprintf(
			"SELECT %[1]s FROM component_ids WHERE lifespan = %[2]s AND %[1]s %[3]s ORDER BY %[1]s LIMIT 1",
			s.dialect.kind, quote(string(lifespan)), after))
		if err != nil || len(next) == 0 {
			return kinds, err
		}
		kinds = append(kinds, next[0])
		after = "> " + quote(next[0])
	}
}

// Recent returns up to limit records, the most recently created first, without heating them.
func (s *Store) Recent(ctx context.Context, limit int) ([]Record, error) {
	rows, err := s.reader.QueryContext(ctx, fmt.Sprintf("SELECT %s FROM component_ids ORDER BY uuid DESC LIMIT %d", s.dialect.recordColumns(), max(limit, 0)))
	if err != nil {
		return nil, failed("list component IDs", err)
	}
	var records []Record
	err = scanRows(rows, func() error {
		record, err := scanRecord(rows.Scan)
		records = append(records, record)
		return err
	})
	if err != nil {
		return nil, failed("list component IDs", err)
	}
	return records, nil
}
