package componentstore

import "time"

// Skew sets the real clock of an idle store wrong, as on another machine.
func (s *Store) Skew(by time.Duration) {
	s.binder.order.now = func() int64 { return time.Now().Add(by).UnixNano() }
}
