package reload_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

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

func TestEveryReplicaFollows(t *testing.T) {
	t.Parallel()
	const replicas = 3
	f := start(t, bottest.Config{Database: dbtest.Postgres(t), Replicas: replicas})
	for version := 1; version <= 2; version++ {
		f.writeVersion(version)
		f.owner.Click(f.owner.Slash("reload"), "Confirm").WantContains("Reloaded")
		// The replicas answer in turn, and the others hear of the reload a moment later.
		before, after := fmt.Sprintf("v%d %[1]d", version-1), fmt.Sprintf("v%d %[1]d", version)
		deadline := time.Now().Add(time.Minute)
		for inARow := 0; inARow < replicas; {
			switch text := f.owner.Slash("greet").Text(); {
			case text == after:
				inARow++
			case text == before && time.Now().Before(deadline):
				inARow = 0
			default:
				t.Fatalf("a replica says %q, want %q", text, after)
			}
		}
	}
}
