package componentstore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Send is a request that shows IDs, from [Store.StartSend] to [Store.FinishSend].
type Send struct {
	// UUIDs are the IDs that the message will show. Add any that an edit keeps and that StartSend was not given.
	UUIDs []string
	// Dead are those of them that are not stored or are past their deadline. Showing them enabled is a mistake.
	Dead []string

	began int64  // in real Unix nanoseconds
	hold  string // names its rows in component_sends, if it has any
}

// Outcome is how a [Send] ended.
type Outcome int

const (
	// Unknown sends may have taken effect, and count as if they had.
	Unknown Outcome = iota
	// Posted sends made a new message.
	Posted
	// Edited sends replaced the components of a message.
	Edited
	// Refused sends certainly had no effect.
	Refused
)

// StartSend readies committed IDs for a message. The first send of a new ID costs nothing. For any other it waits for a
// write, which heats the ID and keeps it from going with the messages that showed it before, in any process.
// Call [Store.FinishSend] afterwards, even after an error. Strings that are not UUIDs are ignored.
func (s *Store) StartSend(ctx context.Context, uuids ...string) (Send, error) {
	send, now := Send{UUIDs: slices.Clip(uuids), began: s.binder.order.now()}, s.config.Now().UnixMilli()
	var again []string
	for _, id := range uuids {
		e, cached := s.cache.peek(id)
		isNew := cached && !e.sent.Swap(true) && now-e.stored.Load() <= s.heater.slack && !e.record.expired(fromMillis(now))
		if !isNew && isUUID(id) {
			again = append(again, id)
		}
	}
	if len(again) == 0 {
		return send, nil
	}
	send.hold = newUUID()
	s.binder.flush() // what is known of earlier sends comes first
	for {
		alive, err := s.hold(ctx, send.hold, again, now)
		if err == nil {
			again = slices.DeleteFunc(again, func(id string) bool { return slices.Contains(alive, id) })
			if !slices.ContainsFunc(again, mayBeQueued) {
				send.Dead = again
				return send, nil
			}
			err = wait.For(ctx, linger)
		}
		if err != nil {
			return send, failed("send component IDs again", err)
		}
	}
}

// mayBeQueued reports whether an ID is so new that another process may have yet to write it.
func mayBeQueued(id string) bool {
	return time.Since(time.Unix(uuid.MustParse(id).Time().UnixTime())).Abs() < 10*linger
}

// hold heats the IDs and enters the send for them. It returns those that work.
func (s *Store) hold(ctx context.Context, name string, uuids []string, now int64) ([]string, error) {
	var heats []heat
	for _, id := range uuids {
		heats = append(heats, heat{uuid: id, at: now})
	}
	var alive []string
	job, list := s.heater.newWrite(heats), textList(uuids)
	job.run = func(ctx context.Context, tx querier) (err error) {
		alive, err = column[string](ctx, tx, fmt.Sprintf(
			"SELECT uuid FROM component_ids WHERE uuid IN %s AND (deadline IS NULL OR %s > %d)", list, s.dialect.deadlineMillis, now))
		if err == nil {
			_, err = tx.ExecContext(ctx, holdSQL(list, quote(name)))
		}
		return err
	}
	if err := s.writer.do(ctx, job); err != nil {
		return nil, err
	}
	return alive, nil
}

// holdSQL makes a send count as a message that shows the IDs in list.
func holdSQL(list, hold string) string {
	return fmt.Sprintf(`INSERT INTO component_sends (uuid, send) SELECT uuid, %[2]s FROM component_ids WHERE uuid IN %[1]s
		ON CONFLICT (uuid, send) DO NOTHING; `, list, hold) + showSQL(list)
}

func showSQL(list string) string {
	return "UPDATE component_ids SET unshown = NULL WHERE uuid IN " + list + " AND coalesce(unshown, FALSE)"
}

// FinishSend records how a send ended, and on which message if that is known. It does what [Store.Bind] does, and
// unbinds the IDs that an edit has replaced. A permanent ID that is left without a message, by an edit or a refusal,
// goes on working until it has been idle for the idle limit, unless it is sent again.
func (s *Store) FinishSend(send Send, outcome Outcome, message Message) {
	if s.closed.Load() {
		return
	}
	if message.ID == 0 && outcome != Refused {
		outcome = Unknown
	}
	for _, id := range send.UUIDs {
		if e, cached := s.cache.peek(id); cached {
			e.sent.Store(true) // even without StartSend: the next send must undo a refusal before it goes out
		}
	}
	s.binder.finish(report{
		Message: message.storable(), uuids: onlyUUIDs(send.UUIDs), outcome: outcome,
		hold: send.hold, began: send.began, ended: max(s.binder.order.now(), send.began+1),
	})
	if send.hold != "" { // until it is bound, another process would miss the deletion of this message
		s.binder.flush()
		wait.Wake(s.writer.wake)
	}
}
