package main

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestTheSampleBotAsksForNoMessageIntent(t *testing.T) {
	s := newScene(t)
	s.run(dbtest.SQLite(t))
	const want = emulator.IntentGuilds | emulator.IntentExpressions | emulator.IntentReactions // the state's, and the panels'
	if got := s.discord.Sessions()[0].Intents; got != want {
		t.Errorf("it identifies with the intents %b, want %b", got, want)
	}
}
