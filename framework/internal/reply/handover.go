package reply

// Progress is how far the answer to an interaction has got whose handler has not run: at most, it has been deferred.
// One process stores it for the next.
type Progress struct {
	Placeholder bool `json:"placeholder,omitempty"`
	Quiet       bool `json:"quiet,omitempty"`
	Private     bool `json:"private,omitempty"`
	// Doubtful says that the defer got no answer.
	Doubtful bool `json:"doubtful,omitempty"`
}

// Yield waits for a defer that is under way, and sees to it that this process sends nothing more.
func (s *State) Yield() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	reached, doubtful := s.phase, s.phase == fresh
	if doubtful {
		reached = s.unconfirmed
	}
	s.phase = closed
	return Progress{Placeholder: reached == thinking, Quiet: reached == quiet, Private: s.private, Doubtful: doubtful}
}

// Adopt carries on from where another process yielded, and reports whether Discord has had its first answer.
func (s *State) Adopt(p Progress) (acknowledged bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reached := quiet
	if p.Placeholder {
		reached, s.private = thinking, p.Private
	} else if !p.Quiet {
		return false
	}
	if p.Doubtful {
		s.unconfirmed = reached
	} else {
		s.enter(reached)
	}
	return !p.Doubtful
}
