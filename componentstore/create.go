package componentstore

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Create stores id under a new UUID, and returns the UUID once it is durable.
// Concurrent calls share a commit.
func (s *Store) Create(ctx context.Context, id ComponentId, policy Policy) (string, error) {
	if err := validate(id, policy); err != nil {
		return "", err
	}
	job := s.newInsert(id, policy)
	uuid := job.insert.record.UUID
	if err := s.writer.do(ctx, job); err != nil {
		s.cache.drop(uuid)
		return "", failed("store a component ID", err)
	}
	return uuid, nil
}

// Queue returns a new UUID for id at once, and writes it shortly. Call [Store.Commit] before showing
// the UUID to anyone: that waits for the write and reports any failure, a bad payload included.
func (s *Store) Queue(id ComponentId, policy Policy) string {
	if err := validate(id, policy); err != nil {
		return s.Refuse(err)
	}
	job := s.newInsert(id, policy)
	uuid := job.insert.record.UUID
	if err := s.writer.later(job); err != nil {
		s.cache.drop(uuid)
		return s.Refuse(err)
	}
	return uuid
}

// Refuse stands in for [Store.Queue] where a payload could not be made. It returns a UUID that is never stored,
// and that makes [Store.Commit] fail with cause.
func (s *Store) Refuse(cause error) string {
	uuid := newUUID()
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	s.writer.failures.add(uuid, cause)
	return uuid
}

// Commit writes the given queued IDs now, and returns once they are durable. If one could not be
// stored it fails, however long ago that ID was queued, and says why unless thousands have failed since.
// While the database is unavailable the IDs stay queued, so a later Commit may succeed.
// Strings that Queue did not return are ignored.
func (s *Store) Commit(ctx context.Context, uuids ...string) error {
	if err := s.writer.commit(ctx, uuids); err != nil {
		return failed("store a component ID", err)
	}
	for _, id := range s.writer.mayHaveFailed(uuids) {
		if err := s.loader.get(ctx, id).err; errors.Is(err, ErrNotFound) {
			return failed("store a component ID", errForgotten)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// newInsert caches the ID before its commit, so that no removal can slip in between the two.
// Lookups pass over the entry until the writer marks it as stored.
func (s *Store) newInsert(id ComponentId, policy Policy) *write {
	policy.Lifespan = cmp.Or(policy.Lifespan, Regular)
	policy.Users, policy.Roles = slices.Clone(policy.Users), slices.Clone(policy.Roles)
	if !policy.Deadline.IsZero() {
		policy.Deadline = fromMillis(policy.Deadline.UnixMilli())
	}
	e := &entry{record: Record{
		UUID: newUUID(), ComponentId: id, Policy: policy, LastUsed: fromMillis(s.config.Now().UnixMilli()),
	}}
	s.cache.add(e)
	job := &write{insert: e, weight: rowWeight + len(id.Payload) + 8*(len(policy.Users)+len(policy.Roles))}
	if notify := s.onDeadline.Load(); notify != nil && !policy.Deadline.IsZero() {
		job.finished = func(error) { (*notify)(e.record.Deadline) }
	}
	return job
}
