package main

import (
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestOnlyTheHelpForumsSilentPostsAreArchived(t *testing.T) {
	b := start(t)
	asks, other, ann := b.Forum("help"), b.Forum("showcase"), b.User("ann")
	b.Set("forum", options{"forum": asks, "idle": "30m"})
	silent, busy, pinned := ann.StartPost(asks, "Silent", "?"), ann.StartPost(asks, "Busy", "?"), ann.StartPost(asks, "Rules", "!")
	elsewhere := ann.StartPost(other, "Look", "!")
	b.Owner().EditThread(pinned, func(post *emulator.Channel) { post.Flags = emulator.ChannelFlags(discord.ChannelFlagPinned) })
	b.Skip(20 * time.Minute)
	want(t, "too early", describePost(b, asks, silent), "")
	ann.In(busy.ID).Post("Anyone?")
	b.Restart()
	b.Skip(20 * time.Minute)
	want(t, "silent", describePost(b, asks, silent), "archived")
	for _, post := range []emulator.Channel{busy, pinned, elsewhere} {
		want(t, post.Name, describePost(b, asks, post), "")
	}
}
