package componentstore_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestNewIDsDisplaceOncePopularOnes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s := w.open()
	popular := w.createMany(s, 1000, regular)
	for range 5 {
		for _, id := range popular {
			w.lookup(s, id)
		}
	}
	if misses := s.Stats().Misses; misses > 50 {
		t.Errorf("%d misses on as many IDs as the cache holds", misses)
	}

	w.createMany(s, 150, regular) // the old ones take a few arrivals to age
	misses := 0
	for _, id := range w.createMany(s, 500, regular) {
		if !w.lookup(s, id).Cached {
			misses++
		}
	}
	if misses > 0 {
		t.Errorf("%d of 500 new IDs were not cached", misses)
	}
}
