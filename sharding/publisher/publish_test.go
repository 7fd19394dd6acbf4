package publisher_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func TestSmoke(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		f.publish("s", "one")
		f.together(publisher.Text("two"))
		f.want(f.a, "one", "two")
		f.wantDrained()
		t.Log(f.Log())
	})
}
