package publisher_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func TestPostNeedsOnlyAChannel(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		for _, line := range []string{"one", "two", "three"} {
			must(t, f.p.Post(t.Context(), snowflake.ID(f.b), publisher.Text(line)))
		}
		f.Settle()
		var posted []string
		for _, message := range f.Messages(f.b) {
			posted = append(posted, message.Text())
		}
		if got := strings.Join(posted, "\n"); got != "one\ntwo\nthree" {
			t.Errorf("the channel reads %q", got)
		}
		if err := f.p.Post(t.Context(), 0, publisher.Text("nowhere")); !errors.Is(err, publisher.ErrInvalid) {
			t.Errorf("with no channel: %v", err)
		}
	})
}

func TestPostsToADeletedChannelAreSetAside(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		must(t, f.Discord.DeleteChannel(f.b))
		must(t, f.p.Post(t.Context(), snowflake.ID(f.b), publisher.Text("one")))
		must(t, f.p.Post(t.Context(), snowflake.ID(f.b), publisher.Text("two")))
		f.Settle()
		requests := f.Discord.RequestCount(emulator.RouteCreateMessage)
		f.Skip(time.Hour)
		status, err := f.p.Status(t.Context(), "channel/"+f.b.String())
		must(t, err)
		if retries := f.Discord.RequestCount(emulator.RouteCreateMessage) - requests; retries != 0 || status.Backlog != 0 || status.SetAside != 2 {
			t.Errorf("after %d retries: %+v", retries, status)
		}
	})
}
