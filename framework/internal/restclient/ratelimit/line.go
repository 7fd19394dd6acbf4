package ratelimit

import (
	"container/list"
	"time"
)

// bulkTurn is how many others may pass a waiting bulk request before it is served.
const bulkTurn = 4

// line holds tickets in order of arrival, bulk ones in a lane of their own.
type line struct {
	normal, bulk list.List
	passedBulk   int
	timer        *time.Timer
}

func (q *line) lane(t *Ticket) *list.List {
	if t.request.Bulk {
		return &q.bulk
	}
	return &q.normal
}

func (q *line) empty() bool { return q.normal.Len()+q.bulk.Len() == 0 }

func (q *line) join(t *Ticket) {
	lane := q.lane(t)
	ahead := lane.Back()
	for ahead != nil && ahead.Value.(*Ticket).request.place > t.request.place {
		ahead = ahead.Prev()
	}
	t.waitsIn = q
	if ahead == nil {
		t.entry = lane.PushFront(t)
	} else {
		t.entry = lane.InsertAfter(t, ahead)
	}
}

func (q *line) leave(t *Ticket) {
	q.lane(t).Remove(t.entry)
	t.waitsIn, t.entry = nil, nil
	if q.empty() && q.timer != nil {
		q.timer.Stop()
	}
}

// next removes the ticket whose turn it is. It returns nil if there is none.
func (q *line) next(bulkMayGo bool) *Ticket {
	first := q.normal.Front()
	switch {
	case q.bulk.Len() == 0:
	case bulkMayGo && (first == nil || q.passedBulk >= bulkTurn):
		first, q.passedBulk = q.bulk.Front(), 0
	case first != nil:
		q.passedBulk++
	}
	if first == nil {
		return nil
	}
	t := first.Value.(*Ticket)
	q.leave(t)
	return t
}

// tickets lists all who wait.
func (q *line) tickets() []*Ticket {
	var all []*Ticket
	for _, lane := range []*list.List{&q.normal, &q.bulk} {
		for e := lane.Front(); e != nil; e = e.Next() {
			all = append(all, e.Value.(*Ticket))
		}
	}
	return all
}

// wakeAt has serve called, under the lock, at the given time.
func (l *Limiter) wakeAt(q *line, at time.Time, serve func()) {
	if q.timer != nil {
		q.timer.Reset(time.Until(at))
		return
	}
	q.timer = time.AfterFunc(time.Until(at), func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		serve()
	})
}
