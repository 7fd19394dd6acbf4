package main

import (
	"fmt"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestAVoteCanBeChanged(t *testing.T) {
	b := bottest.New(t, plugin)
	ann := b.User("ann")
	ann.Slash("poll", bottest.Options{"question": "Tea?", "answers": "yes, yes,"}).WantPrivate().WantContains("two to five")
	poll := ann.Slash("poll", bottest.Options{"question": "Tea?", "answers": "yes , no"})
	ann.Click(poll, "yes").WantText("Tea?\nyes: 1\nno: 0")
	b.Restart()
	ann.Click(poll, "no").WantText("Tea?\nyes: 0\nno: 1")
}

func TestAThousandVotesAtOnce(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { voteAtOnce(bottest.New(t, plugin)) })
	t.Run("postgres", func(t *testing.T) { voteAtOnce(bottest.Config{Database: bottest.Postgres(t)}.New(t, plugin)) })
}

func voteAtOnce(b *bottest.Bot) {
	poll := b.Owner().Slash("poll", bottest.Options{"question": "Best?", "answers": "red, green, blue"})
	var voters []*bottest.User
	for i := range 1000 {
		voters = append(voters, b.User(fmt.Sprint("voter", i)).NoWait())
	}
	for i, voter := range voters {
		voter.Click(poll, []string{"red", "red", "green", "blue"}[i%4])
	}
	b.Settle()
	poll.WantText("Best?\nred: 500\ngreen: 250\nblue: 250")
}
