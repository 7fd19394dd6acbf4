package collector_test

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/collector"
)

var garbage []byte

func TestOnlyABusyProcessGetsHeadroom(t *testing.T) {
	t.Setenv("GOGC", "")
	collector.Pace()
	until(t, "a busy process got no headroom", func(percent uint64) bool {
		garbage = make([]byte, 1<<20)
		return percent > 100 && percent <= 500
	})
	until(t, "a quiet process kept its headroom", func(percent uint64) bool {
		runtime.GC()
		return percent == 100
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
