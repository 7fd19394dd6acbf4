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
	s.binder.flush()
	if err := s.writer.drain(ctx); err != nil {
		return nil, failed("list overdue component IDs", err)
	}
	query := fmt.Sprintf(`SELECT due.uuid, millis, message_id, channel_id, guild_id, token
		FROM (SELECT uuid, %s AS millis FROM component_ids WHERE %s ORDER BY %s LIMIT %d) due
		LEFT JOIN component_messages shown ON shown.uuid = due.uuid
		ORDER BY millis, due.uuid, message_id`,
		s.dialect.deadlineMillis, s.pastDeadline(), s.dialect.deadline, max(limit, 0))
	var (
		overdue                 []Overdue
		id                      string
		deadline                int64
		message, channel, guild sql.NullInt64
		token                   sql.NullString
	)
	err := eachRow(ctx, s.reader, query, []any{&id, &deadline, &message, &channel, &guild, &token}, func() {
		if len(overdue) == 0 || overdue[len(overdue)-1].UUID != id {
			overdue = append(overdue, Overdue{UUID: id, Deadline: fromMillis(deadline)})
		}
		if message.Valid {
			last := &overdue[len(overdue)-1]
			last.Messages = append(last.Messages, Message{
				GuildID: uint64(guild.Int64), ChannelID: uint64(channel.Int64), ID: uint64(message.Int64), Token: token.String,
			})
		}
	})
	return overdue, failed("list overdue component IDs", err)
}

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

func (s *Store) pastDeadline() string {
	return "deadline IS NOT NULL AND " + s.dialect.deadline + " <= " + s.dialect.at(s.config.Now().UnixMilli())
}
