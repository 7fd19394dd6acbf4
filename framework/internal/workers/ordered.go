package workers

import "context"

// Ordered runs the functions of one key one after another, in the order given,
// and those of different keys side by side.
type Ordered struct {
	crew     crew
	queue    int
	keyQueue int
	waiting  int
	strands  map[uint64]*strand
	turns    rota[*strand]
}

// A strand is the unfinished functions of one key.
type strand struct {
	pool    *Ordered
	key     uint64
	current func(Seat)
	waiting []func(Seat)
	turn    turn[*strand]
}

// NewOrdered returns a pool that runs up to workers functions at once and lets
// up to queue more wait. One key may fill three quarters of the queue, so that
// a stuck key leaves room for the others.
func NewOrdered(workers, queue int) *Ordered {
	o := &Ordered{queue: queue, keyQueue: max(1, queue*3/4), strands: map[uint64]*strand{}}
	o.crew.limit, o.crew.next = workers, o.next
	return o
}

// Submit arranges for fn to run after the key's earlier functions. It never
// blocks, and reports false if there is no room or the pool is closed.
func (o *Ordered) Submit(key uint64, fn func(Seat)) bool {
	o.crew.mu.Lock()
	defer o.crew.mu.Unlock()
	s := o.strands[key]
	startsNow := s == nil && o.crew.busy < o.crew.limit
	full := o.waiting >= o.queue || s != nil && len(s.waiting) >= o.keyQueue
	if o.crew.closed() || full && !startsNow {
		return false
	}
	if s == nil {
		s = &strand{pool: o, key: key}
		s.turn.owner = s
		o.strands[key] = s
		o.turns.join(&s.turn)
	}
	s.waiting = append(s.waiting, fn)
	o.waiting++
	o.crew.fill()
	return true
}

// Depth returns the number of functions that are waiting to start.
func (o *Ordered) Depth() int {
	o.crew.mu.Lock()
	defer o.crew.mu.Unlock()
	return o.waiting
}

// Close refuses new functions and waits for the accepted ones. If ctx ends
// first, those that have not started never will.
func (o *Ordered) Close(ctx context.Context) error {
	err := o.crew.close(ctx)
	o.Withdraw()
	return err
}

// Withdraw takes back the functions that have not started. Those of one key are in order.
func (o *Ordered) Withdraw() (unstarted []func(Seat)) {
	o.crew.mu.Lock()
	defer o.crew.mu.Unlock()
	for key, s := range o.strands {
		unstarted, s.waiting = append(unstarted, s.waiting...), nil
		o.turns.leave(&s.turn)
		if s.current == nil {
			delete(o.strands, key)
		}
	}
	o.waiting = 0
	return unstarted
}

func (o *Ordered) next() job {
	s := o.turns.first()
	if s == nil {
		return nil
	}
	o.turns.leave(&s.turn)
	s.current = shift(&s.waiting)
	o.waiting--
	return s
}

func (s *strand) run(seat Seat) { s.current(seat) }

func (s *strand) finish() {
	s.current = nil
	if len(s.waiting) == 0 {
		delete(s.pool.strands, s.key)
		return
	}
	s.pool.turns.join(&s.turn)
}
