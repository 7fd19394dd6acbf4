// Package collector paces the garbage collector. Go collects whenever the heap has doubled, which for a busy bot's few
// megabytes is dozens of times a second. A higher GOGC would multiply a large heap too, and cost a quiet bot memory.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// headroom is the garbage that a bot may make between collections beyond what Go allows, while it makes as much each second.
	headroom = 16 << 20
	// smallestHeap is what Go counts a smaller heap as.
	smallestHeap = 4 << 20
)

// Pace gives the process headroom whenever it is busy, from now on, unless GOGC is set or the program sets it.
func Pace() {
	if os.Getenv("GOGC") == "" {
		collection{ended: time.Now(), percent: 100}.awaitNext()
	}
}

type collection struct {
	ended     time.Time
	allocated uint64
	percent   int
}

func (last collection) awaitNext() {
	runtime.AddCleanup(new(*byte), func(last collection) {
		if sum("/gc/gogc:percent") != uint64(last.percent) {
			return
		}
		next := collection{ended: time.Now(), allocated: sum("/gc/heap/allocs:bytes"), percent: 100}
		if float64(next.allocated-last.allocated) > headroom*next.ended.Sub(last.ended).Seconds() {
			scanned := sum("/gc/heap/live:bytes", "/gc/scan/stack:bytes", "/gc/scan/globals:bytes") // what GOGC is a percentage of
			next.percent += int(100 * headroom / max(scanned, smallestHeap))
		}
		if next.percent != last.percent {
			debug.SetGCPercent(next.percent)
		}
		next.awaitNext()
	}, last)
}

func sum(names ...string) (total uint64) {
	for _, name := range names {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		total += sample[0].Value.Uint64()
	}
	return total
}
