package reload_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestUnderLoadAllAreAnsweredAndNoneSeesHalfAReload(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	ann := f.User("ann").NoWait()
	f.writeVersion(1)
	dialog := f.owner.Slash("reload")

	var greetings []*bottest.Message
	greet := func(options ...bottest.Options) {
		for range 100 {
			greetings = append(greetings, ann.Slash("greet", options...))
		}
	}
	greet(bottest.Options{"slow": true}) // these are in progress for the whole reload
	f.owner.NoWait().Click(dialog, "Confirm")
	greet()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := f.Discord.Wait(ctx, func() bool { return strings.Contains(dialog.Text(), "Reloaded") })
	close(f.gate)
	f.must(err)
	greet()
	f.Settle()

	for i, greeting := range greetings {
		text := greeting.Text()
		if !(text == "v0 0" && i < 200 || text == "v1 1" && i >= 100) {
			t.Errorf("greeting %d is %q", i, text)
		}
	}
}

const replicas = 3

func TestEveryReplicaFollows(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{Database: dbtest.Postgres(t), Replicas: replicas})
	for version := 1; version <= 2; version++ {
		f.writeVersion(version)
		f.owner.Click(f.owner.Slash("reload"), "Confirm").WantContains("Reloaded")
		f.wantEveryReplicaOn(version)
	}
}

func TestAReplicaThatIsUpToDateBringsTheOthersAlong(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// The files change once the first replica has read them.
	f.start(bottest.Config{Database: dbtest.Postgres(t), Replicas: replicas, Options: fx.Invoke(func() { f.writeVersion(1) })})
	if !strings.Contains(f.owner.Slash("reload").Text(), "no difference") {
		f.owner.Slash("reload").WantContains("no difference")
	}
	f.wantEveryReplicaOn(1)
}

// wantEveryReplicaOn asks the replicas in turn, since they hear of a reload a moment later.
func (f *fixture) wantEveryReplicaOn(version int) {
	f.t.Helper()
	before, after := fmt.Sprintf("v%d %[1]d", version-1), fmt.Sprintf("v%d %[1]d", version)
	deadline := time.Now().Add(time.Minute)
	for inARow := 0; inARow < replicas; {
		switch text := f.owner.Slash("greet").Text(); {
		case text == after:
			inARow++
		case text == before && time.Now().Before(deadline):
			inARow = 0
		default:
			f.t.Fatalf("a replica says %q, want %q", text, after)
		}
	}
}
