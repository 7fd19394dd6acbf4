package state_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestPostsTellTheirPinAndLastActivity(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{}, hearing(allIntents))
	forum, ann := s.Forum("help"), s.User("ann")
	quiet, busy := ann.StartPost(forum, "Quiet", "?"), ann.StartPost(forum, "Busy", "?")
	ann.StartPost(s.Forum("other"), "Elsewhere", "?")
	s.Owner().EditThread(quiet, func(post *emulator.Channel) { post.Flags = emulator.ChannelFlags(discord.ChannelFlagPinned) })
	s.Skip(30 * time.Minute)
	answered := snowflake.ID(ann.In(busy.ID).Post("Anyone?").ID()).Time()

	posts := get(s.state.Posts(t.Context(), s.guild, snowflake.ID(forum.ID)))
	equal(t, "posts", len(posts), 2)
	for _, post := range posts {
		name := post.Thread.Name()
		equal(t, name+" is pinned", post.Pinned, name == "Quiet")
		equal(t, name+" was active lately", !post.LastActive.Before(answered), name == "Busy")
	}
}

func TestTagsWith(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{}, hearing(allIntents))
	forum := s.Forum("help", "a", "b", "c", "d", "e", "Solved")
	for _, c := range []struct {
		has       []string
		tag, old  string
		wantNames string
	}{
		{[]string{"a", "b"}, " SOLVED", "A", "[b Solved]"},
		{[]string{"a"}, "a", "a", "[a]"},
		{[]string{"a"}, "missing", "a", "[]"},
		{[]string{"a", "b", "c", "d", "e"}, "Solved", "", "[a b c d e]"},
	} {
		var names []string
		for _, id := range get(s.state.TagsWith(t.Context(), snowflake.ID(s.Owner().StartPost(forum, "Post", "?", c.has...).ID), c.tag, c.old)) {
			for _, tag := range forum.Tags {
				if snowflake.ID(tag.ID) == id {
					names = append(names, tag.Name)
				}
			}
		}
		equal(t, fmt.Sprint(c), fmt.Sprint(names), c.wantNames)
	}
	for _, channel := range []emulator.ID{s.ChannelID, s.Owner().StartThread(s.Owner().Post("?"), "Thread").ID} {
		_, err := s.state.TagsWith(t.Context(), snowflake.ID(channel), "a")
		equal(t, "the error", fmt.Sprint(err), fmt.Sprintf("channel %s is no forum post", channel))
	}
}
