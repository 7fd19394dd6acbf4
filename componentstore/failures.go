package componentstore

import "errors"

// failures remembers the IDs that were handed out and will never be stored.
type failures struct {
	recent memo[string, error]
	// Those that no longer fit all sort between these two, as UUIDv7s sort by age.
	first, last string
}

var errForgotten = errors.New("the ID was rejected when it was queued")

func (f *failures) add(id string, err error) {
	for forgotten := range f.recent.put(id, err) {
		if f.first == "" || forgotten < f.first {
			f.first = forgotten
		}
		f.last = max(f.last, forgotten)
	}
}

// mayHaveFailed returns those of ids about which only the table can tell.
func (w *writer) mayHaveFailed(ids []string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var doubtful []string
	for _, id := range ids {
		if w.failures.first <= id && id <= w.failures.last && isUUID(id) {
			doubtful = append(doubtful, id)
		}
	}
	return doubtful
}
