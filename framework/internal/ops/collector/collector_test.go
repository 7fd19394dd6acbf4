package collector_test

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/collector"
)

var garbage []byte

func TestOnlyABusyProcessGetsHeadroom(t *testing.T) {
	t.Setenv("GOGC", "")
	debug.SetGCPercent(100)
	collector.Pace()
	until(t, "a busy process got no headroom", func(percent uint64) bool {
		garbage = make([]byte, 1<<20)
		return percent > 100 && percent <= 500
	})
	until(t, "a quiet process kept its headroom", func(percent uint64) bool {
		runtime.GC()
		return percent == 100
	})

	defer debug.SetGCPercent(debug.SetGCPercent(50))
	megabytes := 0
	until(t, "the program's own setting was replaced", func(percent uint64) bool {
		garbage, megabytes = make([]byte, 1<<20), megabytes+1
		return percent == 50 && megabytes > 200
	})
}

func until(t *testing.T, failure string, done func(percent uint64) bool) {
	t.Helper()
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if metrics.Read(sample); done(sample[0].Value.Uint64()) {
			return
		}
	}
	t.Fatalf("%s: GOGC is %d", failure, sample[0].Value.Uint64())
}
