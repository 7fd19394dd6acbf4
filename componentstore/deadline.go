package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// Overdue is an ID that is past its deadline, with the messages that still show it.
type Overdue struct {
	UUID     string
	Deadline time.Time
	Messages []Message
}

// Overdue returns up to limit IDs that are past their deadline, oldest first. They stay stored, and
// are returned again, until [Store.Expire] removes them; a regular one is also swept an idle limit
// after its deadline.
func (s *Store) Overdue(ctx context.Context, limit int) ([]Overdue, error) {
	return s.overdue(ctx, "TRUE", limit)
}

// OverdueIn is [Store.Overdue] for the IDs that one channel shows. Channel 0 has those whose channel is not known.
func (s *Store) OverdueIn(ctx context.Context, channelID uint64, limit int) ([]Overdue, error) {
	return s.overdue(ctx, fmt.Sprintf(`(SELECT coalesce(max(CASE WHEN coalesce(channel_id, 0) = %d THEN 1 ELSE 0 END), %d)
		FROM component_messages shown WHERE shown.uuid = component_ids.uuid) = 1`, int64(channelID), 1-min(channelID, 1)), limit)
}

func (s *Store) overdue(ctx context.Context, condition string, limit int) ([]Overdue, error) {
	if err := s.flushWrites(ctx); err != nil {
		return nil, failed("list overdue component IDs", err)
	}
	query := fmt.Sprintf(`SELECT due.uuid, millis, message_id, channel_id, guild_id, token, token_expires, private IS NOT NULL
		FROM (SELECT uuid, %s AS millis FROM component_ids WHERE %s AND %s ORDER BY %s LIMIT %d) due
		LEFT JOIN component_messages shown ON shown.uuid = due.uuid
		ORDER BY millis, due.uuid, message_id`,
		s.dialect.deadlineMillis, s.pastDeadline(), condition, s.dialect.deadline, max(limit, 0))
	var (
		overdue                          []Overdue
		id                               string
		deadline                         int64
		message, channel, guild, expires sql.NullInt64
		private                          bool
		token                            sql.NullString
	)
	err := eachRow(ctx, s.reader, query, []any{&id, &deadline, &message, &channel, &guild, &token, &expires, &private}, func() {
		if len(overdue) == 0 || overdue[len(overdue)-1].UUID != id {
			overdue = append(overdue, Overdue{UUID: id, Deadline: fromMillis(deadline)})
		}
		if message.Valid {
			last := &overdue[len(overdue)-1]
			shown := Message{
				GuildID: uint64(guild.Int64), ChannelID: uint64(channel.Int64), ID: uint64(message.Int64), Token: token.String, Private: private,
			}
			if expires.Valid {
				shown.TokenExpires = fromMillis(expires.Int64)
			}
			last.Messages = append(last.Messages, shown)
		}
	})
	return overdue, failed("list overdue component IDs", err)
}

// Deadlines returns the channels for which [Store.OverdueIn] has IDs, and the next deadline to come, if there is one.
func (s *Store) Deadlines(ctx context.Context) (overdue []uint64, next time.Time, err error) {
	now := s.config.Now().UnixMilli()
	first, err := s.firstDeadline(ctx, "deadline IS NOT NULL")
	if err == nil && first.Valid && first.Int64 <= now {
		var channel int64
		err = s.flushWrites(ctx)
		if err == nil {
			err = eachRow(ctx, s.reader, `SELECT DISTINCT coalesce(channel_id, 0)
				FROM component_ids LEFT JOIN component_messages shown ON shown.uuid = component_ids.uuid WHERE `+s.pastDeadline(),
				[]any{&channel}, func() { overdue = append(overdue, uint64(channel)) })
		}
		if err == nil {
			first, err = s.firstDeadline(ctx, "deadline IS NOT NULL AND "+s.dialect.deadline+" > "+s.dialect.at(now))
		}
	}
	if first.Valid {
		next = fromMillis(first.Int64)
	}
	return overdue, next, failed("list the deadlines of component IDs", err)
}

// OnDeadline has notify called whenever this store has written an ID with a deadline, so that nobody has to poll.
// It must not block. It replaces any earlier one, and in a bot it is the framework's.
func (s *Store) OnDeadline(notify func(deadline time.Time)) { s.onDeadline.Store(&notify) }

// DueWithin reports whether the message shows an ID whose deadline has passed, or will within limit.
// An edit of such a message may collide with the one that disables the ID's component.
// A messageID of 0 asks after every ID.
func (s *Store) DueWithin(ctx context.Context, messageID uint64, limit time.Duration) (bool, error) {
	var earliest sql.NullInt64
	var err error
	if messageID == 0 {
		earliest, err = s.firstDeadline(ctx, "deadline IS NOT NULL")
	} else {
		err = s.earliestDeadline.QueryRowContext(ctx, int64(messageID)).Scan(&earliest)
	}
	return earliest.Valid && earliest.Int64 <= s.config.Now().Add(limit).UnixMilli(), failed("read a message's deadlines", err)
}

func (s *Store) firstDeadline(ctx context.Context, condition string) (millis sql.NullInt64, err error) {
	err = s.reader.QueryRowContext(ctx, fmt.Sprintf("SELECT (SELECT %s FROM component_ids WHERE %s ORDER BY %s LIMIT 1)",
		s.dialect.deadlineMillis, condition, s.dialect.deadline)).Scan(&millis)
	return millis, err
}

func prepareEarliestDeadline(ctx context.Context, db *sql.DB, d dialect) (*sql.Stmt, error) {
	return db.PrepareContext(ctx, "SELECT min("+d.deadlineMillis+`)
		FROM component_messages shown JOIN component_ids ids ON ids.uuid = shown.uuid WHERE message_id = $1`)
}

// Expire removes those of the given IDs that are past their deadline.
func (s *Store) Expire(ctx context.Context, uuids ...string) error {
	for ids := range slices.Chunk(onlyUUIDs(uuids), removalBatch-1) {
		if _, err := s.remove(ctx, Expired, where("uuid IN "+textList(ids)+" AND "+s.pastDeadline())); err != nil {
			return failed("expire component IDs", err)
		}
	}
	return nil
}

// ExpireOn is [Store.Expire] for one message: an ID that other messages show stays overdue on those.
func (s *Store) ExpireOn(ctx context.Context, messageID uint64, uuids ...string) error {
	if uuids = onlyUUIDs(uuids); len(uuids) == 0 {
		return nil
	}
	_, err := s.remove(ctx, Expired, unbind(fmt.Sprintf(`SELECT uuid, message_id FROM component_messages shown
		WHERE message_id = %d AND uuid IN %s AND EXISTS (SELECT 1 FROM component_ids WHERE uuid = shown.uuid AND %s)`,
		int64(messageID), textList(uuids), s.pastDeadline())))
	return failed("expire component IDs", err)
}

func (s *Store) pastDeadline() string {
	return "deadline IS NOT NULL AND " + s.dialect.deadline + " <= " + s.dialect.at(s.config.Now().UnixMilli())
}
