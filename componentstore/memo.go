package componentstore

// memoSize is how many facts a memo is sure to hold; it holds twice that at most.
const memoSize = 4096

// A memo remembers the latest facts that save a trip to the database. The caller locks it.
type memo[K comparable, V any] struct{ newer, older map[K]V }

func (m *memo[K, V]) get(key K) (V, bool) {
	value, ok := m.newer[key]
	if !ok {
		value, ok = m.older[key]
	}
	return value, ok
}

// put returns the facts that were forgotten to make room.
func (m *memo[K, V]) put(key K, value V) (forgotten map[K]V) {
	if m.newer == nil || len(m.newer) >= memoSize {
		forgotten, m.older, m.newer = m.older, m.newer, map[K]V{}
	}
	m.newer[key] = value
	return forgotten
}
