package spoiler_test

import (
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const day = 24 * time.Hour

func TestRevealGivesExactlyTheTextAfterARestart(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		b := bottest.Config{Database: url}.New(t, spoiler.Plugin)
		ann, bob := b.User("ann"), b.User("bob")
		posts := map[string]*bottest.Message{}
		for _, text := range []string{"@everyone <b>'; DROP TABLE x; -- \"\\", "a\x00b", strings.Repeat("界", 2000), "👩‍👩‍👧\n{{.X}} %s"} {
			posts[text] = ann.Slash("spoiler", bottest.Options{"text": text}).WantPublic()
		}
		b.Restart()
		for text, post := range posts {
			revealed := bob.Click(post, "Reveal").WantPrivate().WantText(text)
			if strings.Contains(post.Text(), text) || post.Now().Pings() || revealed.Now().Pings() {
				t.Errorf("the spoiler %q shows its text, or pings", text)
			}
		}
	})
}

func TestASpoilerLivesWhileItIsUsed(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, spoiler.Plugin)
	ann := b.User("ann")
	post := ann.Slash("spoiler", bottest.Options{"text": "the butler"})
	for range 3 {
		b.Skip(19 * day)
		ann.Click(post, "Reveal").WantText("the butler")
	}
	b.Skip(21 * day)
	ann.Click(post, "Reveal").WantPrivate().WantContains("expired")
}
