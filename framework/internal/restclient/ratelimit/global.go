package ratelimit

import "time"

const (
	// perSecond is Discord's global limit.
	perSecond = 50
	// bulkShare leaves a fifth of each second free, so that others need not wait behind a backlog.
	bulkShare = 0.8
	// maxTransit is how long a request is taken to need, at most, to be counted by Discord.
	maxTransit = 250 * time.Millisecond

	// Discord bans an address at 10,000 invalid requests in ten minutes. From half
	// of that we slow to a pace at which the other half cannot be used up.
	invalidMinutes   = 10
	invalidBudget    = 5000
	perSecondNearBan = 5
)

// global is the limit that all requests share, except those of interactions.
type global struct {
	line        line
	slots       [perSecond]slot
	pausedUntil time.Time
	invalid     invalidCount
}

// slot carries one request a second. Discord counts a request somewhere between
// its sending and its answer, so the second runs from the answer.
type slot struct {
	freeAt time.Time
	holder *Ticket // while the request is in flight
	bulk   bool
}

// release ends t's hold on its slot, unless it was so slow that the slot has moved on.
func (t *Ticket) release(freeAt time.Time) {
	if s := t.slot; s.holder == t {
		s.holder = nil
		if freeAt.Before(s.freeAt) {
			s.freeAt = freeAt
		}
	}
}

// serveGlobal gives free slots to waiting requests.
func (l *Limiter) serveGlobal() {
	g, now := &l.global, time.Now()
	if g.line.empty() {
		return
	}
	if now.Before(g.pausedUntil) {
		l.wakeAt(&g.line, g.pausedUntil, l.serveGlobal)
		return
	}
	slots := g.slots[:]
	if g.invalid.recent(now) >= invalidBudget {
		slots = slots[:perSecondNearBan]
	}
	bulkLeft := int(bulkShare * float64(len(slots)))
	for _, s := range slots {
		if s.bulk && now.Before(s.freeAt) {
			bulkLeft--
		}
	}
	var soonest time.Time
	for i := range slots {
		s := &slots[i]
		if !now.Before(s.freeAt) {
			t := g.line.next(bulkLeft > 0)
			if t == nil {
				continue
			}
			*s = slot{freeAt: now.Add(maxTransit + time.Second), holder: t, bulk: t.request.Bulk}
			if s.bulk {
				bulkLeft--
			}
			t.slot = s
			close(t.ready)
		}
		if soonest.IsZero() || s.freeAt.Before(soonest) {
			soonest = s.freeAt
		}
	}
	if !g.line.empty() {
		l.wakeAt(&g.line, soonest, l.serveGlobal)
	}
}

// invalidCount counts by the minute the responses that Discord holds against us.
type invalidCount [invalidMinutes + 1]struct {
	minute int64
	count  int
}

func (c *invalidCount) note(o Outcome, now time.Time) {
	if !o.invalid() {
		return
	}
	minute := now.Unix() / 60
	cell := &c[minute%int64(len(c))]
	if cell.minute != minute {
		cell.minute, cell.count = minute, 0
	}
	cell.count++
}

func (c *invalidCount) recent(now time.Time) int {
	total := 0
	for _, cell := range c {
		if now.Unix()/60-cell.minute <= invalidMinutes {
			total += cell.count
		}
	}
	return total
}
