package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func describePost(b *bottest.Bot, forum, post emulator.Channel) string {
	post, _ = b.Discord.Channel(post.ID)
	var words []string
	for _, tag := range forum.Tags {
		if slices.Contains(post.AppliedTags, tag.ID) {
			words = append(words, tag.Name)
		}
	}
	if post.Archived {
		words = append(words, "archived")
	}
	return strings.Join(words, " ")
}

func TestAPostIsGreetedPinnedTaggedAndClosed(t *testing.T) {
	b := start(t)
	asks, helpers := b.Forum("help", "Go", "open", "Solved"), b.Role("Helper")
	b.Set("forum", options{"forum": asks, "helpers": helpers})
	ann, bob := b.User("ann"), b.User("bob")
	post := ann.StartPost(asks, "A nil map", "Why does it panic?", "Go")
	want(t, "pinned", b.Message(post.ID).Now().Pinned, true)
	want(t, "a new post", describePost(b, asks, post), "Go open")
	greeting := b.Messages(post.ID)[1].WantContains("Thanks for asking").WantNotified()

	b.Restart()
	bob.Click(greeting, "Close").WantPrivate().WantContains("Only the one who asked")
	ann.Click(greeting, "Close").WantPublic()
	want(t, "a closed post", describePost(b, asks, post), "Go Solved archived")

	ann.In(post.ID).Post("One more thing")
	must(t, b.Discord.GrantRole(b.GuildID, bob.ID, helpers.ID))
	bob.Click(greeting, "Close").WantPublic()
	want(t, "closed by a helper", describePost(b, asks, post), "Go Solved archived")

	want(t, "messages in another forum's post", len(b.Messages(ann.StartPost(b.Forum("showcase"), "Look", "I made this").ID)), 1)
}

func TestAPostWithFiveTagsKeepsThem(t *testing.T) {
	b := start(t)
	asks := b.Forum("help", "a", "b", "c", "d", "e", "Open")
	b.Set("forum", options{"forum": asks})
	want(t, "the post", describePost(b, asks, b.User("ann").StartPost(asks, "All", "of it", "a", "b", "c", "d", "e")), "a b c d e")
}
