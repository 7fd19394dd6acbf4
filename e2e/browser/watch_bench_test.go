package browser_test

import (
	"crypto/rand"
	"testing"
)

// BenchmarkWatch times the way from saving a Go file to the new bot's start.
func BenchmarkWatch(b *testing.B) {
	p, _ := watchProject(b)
	save := func() {
		p.edit("old wave", rand.Text()) // which no build cache has seen
		p.printed("swapped in")
	}
	save()
	for b.Loop() {
		save()
	}
}
