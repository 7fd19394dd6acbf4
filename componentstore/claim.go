package componentstore

import (
	"context"
	"database/sql"
	"sync/atomic"
)

// Claim uses up a single-use ID and the rest of its group. Of all the calls for them, in any process
// and at any time, one gets nil and the others get [ErrUsed]. An ID that is not single-use can be
// claimed any number of times. [ErrNotFound] and [ErrExpired] are as for [Store.Lookup].
func (s *Store) Claim(ctx context.Context, uuid string) error {
	if !isUUID(uuid) {
		return ErrNotFound
	}
	c := &claim{dialect: s.dialect, uuid: uuid, token: newUUID(), now: s.config.Now().UnixMilli()}
	if err := s.writer.do(ctx, &write{run: c.take}); err != nil {
		// The claim may have been committed all the same. Its caller will not act on it, so give it back.
		c.withdrawn.Store(true)
		if c.tried.Load() && s.writer.later(&write{run: c.giveBack}) != nil {
			s.config.Logger.Warn("A single-use component ID may stay claimed after a failure", "uuid", uuid)
		}
		return failed("claim a component ID", err)
	}
	return c.verdict
}

type claim struct {
	dialect dialect
	uuid    string
	token   string // lets a repeated commit recognise its own claim
	now     int64

	tried, withdrawn atomic.Bool

	// Set by take.
	rows    string
	verdict error
}

func (c *claim) take(ctx context.Context, tx querier) error {
	c.tried.Store(true)
	if c.withdrawn.Load() {
		return nil
	}
	var (
		found         bool
		singleUse     sql.NullBool
		deadline      sql.NullInt64
		group, holder sql.NullString
	)
	err := eachRow(ctx, tx, "SELECT single_use, "+c.dialect.deadlineMillis+`, group_name,
			coalesce(claim, (SELECT max(claim) FROM component_ids peer WHERE peer.group_name = own.group_name))
		FROM component_ids own WHERE uuid = `+quote(c.uuid),
		[]any{&singleUse, &deadline, &group, &holder}, func() { found = true })
	switch {
	case err != nil:
		return err
	case !found:
		c.verdict = ErrNotFound
	case deadline.Valid && deadline.Int64 <= c.now:
		c.verdict = ErrExpired
	case !singleUse.Bool:
		c.verdict = nil
	case holder.Valid && holder.String != c.token:
		c.verdict = ErrUsed
	default:
		c.verdict, c.rows = nil, "uuid = "+quote(c.uuid)
		if group.Valid {
			c.rows = "group_name = " + quote(group.String)
		}
		_, err = tx.ExecContext(ctx, "UPDATE component_ids SET claim = "+quote(c.token)+" WHERE "+c.rows)
	}
	return err
}

func (c *claim) giveBack(ctx context.Context, tx querier) error {
	if c.rows == "" {
		return nil
	}
	_, err := tx.ExecContext(ctx, "UPDATE component_ids SET claim = NULL WHERE "+c.rows+" AND claim = "+quote(c.token))
	return err
}
