// Package caches lets a struct hold an otter cache without naming otter's type.
//
// The compiler instantiates a generic type anew in each package that can reach it through fields, even unexported
// ones. For otter that is hundreds of functions a cache, and made every plugin take seconds to compile.
package caches

import (
	"context"
	"iter"

	"github.com/maypok86/otter/v2"
)

// Otter is the methods of an *otter.Cache that are in use.
type Otter[K comparable, V any] interface {
	Get(ctx context.Context, key K, loader otter.Loader[K, V]) (V, error)
	GetIfPresent(key K) (V, bool)
	GetEntryQuietly(key K) (otter.Entry[K, V], bool)
	Set(key K, value V) (V, bool)
	Invalidate(key K) (V, bool)
	InvalidateAll()
	All() iter.Seq2[K, V]
	EstimatedSize() int
	StopAllGoroutines() bool
}
