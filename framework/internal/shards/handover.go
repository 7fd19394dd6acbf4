package shards

import "context"

// Sessions passes a shard's session from a process that stops in good order to the next that holds the shard.
type Sessions interface {
	// Take returns the session to resume, if any, and sees to it that nobody gets it again.
	Take(ctx context.Context, shard ID) Session
	// Leave is called once the shard is down, and before another process can hold it.
	Leave(shard ID, session Session)
}

// handingOver reports whether the sessions are to outlive their connections. They are not when a shard is lost or
// refused: what this process has handled would then be unknown to the next.
func (m *Manager) handingOver() bool { return m.cfg.Sessions != nil && m.stopping() }

// Pause returns when no event is being delivered, and holds back further ones until resume is called.
// If Run's context ends meanwhile, they are left for the next process.
func (m *Manager) Pause() (resume func()) {
	m.delivering.Lock()
	return m.delivering.Unlock
}
