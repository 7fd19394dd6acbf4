package main

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestAnAnswerCannotHideATotal(t *testing.T) {
	poll := bottest.New(t, plugin).User("ann").Slash("poll", bottest.Options{"question": "# Tea?", "answers": "||yes, no||"})
	poll.WantContains(`\# Tea?`, `\|\|yes: 0`, `no\|\|: 0`)
}
