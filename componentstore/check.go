package componentstore

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// A message is asked after once in checkInterval at most, and one call asks after checkBatch at most.
const (
	checkInterval = 24 * time.Hour
	checkBatch    = 250
)

// A Finding is what Discord says of a message.
type Finding int

// The findings.
const (
	// Unclear is any answer but the two below, such as a refusal.
	Unclear Finding = iota
	// Ours is a message that exists, and that the asking application sent.
	Ours
	// Gone is Discord's "unknown message" or "unknown channel".
	Gone
)

// CheckMessages finds deleted messages for a bot that does not hear of deletions. It calls look for up to 250 of
// the public messages that show permanent IDs, those longest unchecked first and each once a day at most.
//
// A message that is Gone is revoked only if it was bound with this application, or found to be Ours before:
// Discord also denies knowing a private message, and another application's may be none of this one's business.
func (s *Store) CheckMessages(ctx context.Context, applicationID uint64, look func(Message) (Finding, error)) error {
	var (
		due                      []Message
		message, channel, sender int64
		seen                     = map[int64]bool{}
	)
	now := s.config.Now()
	// A message has up to 25 IDs, and so as many rows.
	err := eachRow(ctx, s.reader, fmt.Sprintf(`SELECT message_id, coalesce(channel_id, 0), coalesce(application_id, 0)
		FROM component_messages WHERE checked_at IS NOT NULL AND checked_at <= %d ORDER BY checked_at LIMIT %d`,
		now.Add(-checkInterval).UnixMilli(), 25*checkBatch), []any{&message, &channel, &sender}, func() {
		if !seen[message] && len(due) < checkBatch {
			seen[message], due = true, append(due, Message{ID: uint64(message), ChannelID: uint64(channel), ApplicationID: uint64(sender)})
		}
	})
	for _, m := range due {
		if err != nil {
			break
		}
		finding := Unclear
		if m.ChannelID != 0 && (m.ApplicationID == 0 || m.ApplicationID == applicationID) {
			finding, err = look(m)
		}
		if finding == Ours {
			m.ApplicationID = applicationID
		}
		if err == nil && finding == Gone && m.ApplicationID == applicationID {
			_, err = s.RevokeMessages(ctx, m.ID)
			continue
		}
		// One whose look failed goes to the back too, or it could keep all the others from their turn.
		err = cmp.Or(err, s.writer.do(ctx, statement(fmt.Sprintf(
			"UPDATE component_messages SET checked_at = %d, application_id = nullif(%d, 0) WHERE message_id = %d AND checked_at IS NOT NULL",
			now.UnixMilli(), int64(m.ApplicationID), int64(m.ID)))))
	}
	return failed("check the messages of permanent IDs", err)
}
