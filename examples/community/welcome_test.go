package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestQuickJoinsEachGetTheirOwnCount(t *testing.T) {
	b := start(t)
	channel, leaver := b.Channel("welcome"), b.User("leaver")
	b.Set("welcome", options{"channel": channel})
	var lines []string
	members := len(b.Discord.Members(b.GuildID))
	for i := range 200 {
		if members++; i == 100 {
			leaver.NoWait().Leave()
			members--
		}
		b.Stranger(fmt.Sprintf("__n%d__", i)).NoWait().Join()
		lines = append(lines, fmt.Sprintf(`Welcome, **\_\_n%d\_\_**! You are member %d.`, i, members))
	}
	b.Settle()
	want(t, "the channel", read(b, channel.ID), strings.Join(lines, "\n"))
}
