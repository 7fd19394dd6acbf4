package main

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestTheButtonWorksAfterARestart(t *testing.T) {
	b := bottest.New(t, plugin)
	ann, bob := b.User("ann"), b.User("bob")
	greeting := ann.Slash("hello", bottest.Options{"to": "world"}).WantText("Hello, world!")
	b.Restart()
	bob.Click(greeting, "Wave").WantText("bob waves at world.")
}
