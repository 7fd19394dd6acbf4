package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

// mostTags is how many Discord lets a post have.
const mostTags = 5

// Post is a forum's post, with what disgo's type leaves out.
type Post struct {
	Thread discord.GuildThread
	Pinned bool
	// LastActive is when it last got a message, or was reopened.
	LastActive time.Time
}

// Posts returns a forum's active posts. It always asks Discord, since the state has no last messages.
func (s *State) Posts(ctx context.Context, guild, forum snowflake.ID) ([]Post, error) {
	found, err := s.mirror().Threads(guilds.Unordered(ctx), guild)
	if err != nil {
		return nil, err
	}
	threads, threadsErr := guilds.As[[]discord.GuildThread](found.Array)
	extras, extrasErr := guilds.As[[]struct {
		Flags discord.ChannelFlags `json:"flags"`
	}](found.Array)
	if err := cmp.Or(threadsErr, extrasErr); err != nil {
		return nil, err
	}
	var posts []Post
	for i, thread := range threads {
		if *thread.ParentID() != forum {
			continue
		}
		post := Post{thread, extras[i].Flags.Has(discord.ChannelFlagPinned), thread.ThreadMetadata.ArchiveTimestamp}
		if last := thread.LastMessageID(); last != nil && last.Time().After(post.LastActive) {
			post.LastActive = last.Time()
		}
		posts = append(posts, post)
	}
	return posts, nil
}

// TagsWith returns the AppliedTags for a discord.GuildPostUpdate that gives a post one tag, by its name in any case,
// in place of some others. It leaves out a tag that the forum lacks, or for which the post has no room.
func (s *State) TagsWith(ctx context.Context, post snowflake.ID, tag string, inPlaceOf ...string) ([]snowflake.ID, error) {
	channel, err := s.Channel(ctx, post)
	thread, isThread := channel.(discord.GuildThread)
	notAPost := fmt.Errorf("channel %s is no forum post", post)
	if !isThread {
		return nil, cmp.Or(err, notAPost)
	}
	parent, err := s.mirror().Channel(ctx, *thread.ParentID())
	if err != nil {
		return nil, err
	}
	forum, err := guilds.As[struct {
		Type discord.ChannelType  `json:"type"`
		Tags []discord.ChannelTag `json:"available_tags"`
	}](parent)
	if forum.Type != discord.ChannelTypeGuildForum && forum.Type != discord.ChannelTypeGuildMedia {
		return nil, cmp.Or(err, notAPost)
	}
	tags, added := append([]snowflake.ID{}, thread.AppliedTags...), []snowflake.ID{} // nil would be sent as null
	for _, available := range forum.Tags {
		named := func(name string) bool { return plain.Fold(name) == plain.Fold(available.Name) }
		if named(tag) {
			added = append(added, available.ID)
		}
		if named(tag) || slices.ContainsFunc(inPlaceOf, named) {
			tags = slices.DeleteFunc(tags, func(id snowflake.ID) bool { return id == available.ID })
		}
	}
	tags = append(tags, added...)
	return tags[:min(len(tags), mostTags)], nil
}
