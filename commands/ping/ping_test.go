package ping_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestPing(t *testing.T) {
	b := bottest.New(t, ping.Plugin)
	b.User("ann").Slash("ping").WantPublic().WantText("Pong!")
}
