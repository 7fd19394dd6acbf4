package bottest_test

import (
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

// A button survives a restart, and expires once it has lain unused for the idle limit.
func Example() {
	t := bottest.NewExample() // a test passes its *testing.T instead
	defer t.End()
	b := bottest.New(t, spoiler.Plugin)
	ann, bob := b.User("ann"), b.User("bob")

	post := ann.Slash("spoiler", bottest.Options{"text": "It was the butler."})
	b.Restart()
	fmt.Println(bob.Click(post, "Reveal").WantPrivate().Text())

	b.Skip(21 * 24 * time.Hour)
	fmt.Println(bob.Click(post, "Reveal").Text())
	// Output:
	// It was the butler.
	// This has expired. Run the command again to get a new one.
}
