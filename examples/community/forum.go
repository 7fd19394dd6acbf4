package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var forumPlugin = framework.Plugin{
	Name: "forum", Description: "Greets, tags and closes the posts of a help forum.",
	Commands: []any{newForum}, ServerSettings: framework.ServerSettingsOf[forumSettings](),
	Intents:     gateway.IntentGuildMessages,
	Permissions: discord.PermissionSendMessagesInThreads | discord.PermissionPinMessages | discord.PermissionManageThreads,
}

type forumSettings struct {
	Forum     framework.ChannelRef `desc:"Where members ask for help" channels:"forum"`
	Helpers   []framework.RoleRef  `desc:"Who may close anyone's post"`
	OpenTag   string               `desc:"The forum's tag for new posts" max:"20" default:"Open"`
	SolvedTag string               `desc:"The forum's tag for closed posts" max:"20" default:"Solved"`
	Idle      time.Duration        `desc:"When a silent post is archived" min:"10m" default:"12h"`
}

type forum struct {
	rest     rest.Rest
	state    *state.State
	settings framework.ServerSettings[forumSettings]
	ids      framework.ComponentIdGenerator
}

func newForum(api rest.Rest, guilds *state.State, s framework.ServerSettings[forumSettings]) *forum {
	return &forum{rest: api, state: guilds, settings: s}
}

type closePost struct {
	Asker snowflake.ID `json:"asker"`
}

func (closePost) Kind() string { return "forum.close" }

func (f *forum) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	f.ids = ids.With(framework.Policy{Lifespan: framework.Permanent()})
	return []framework.Route{framework.On(f.greet), framework.Button(f.close).GuildOnly()}
}

// greet waits for a post's first message, which has the post's ID. Until then Discord takes no other there.
func (f *forum) greet(ctx context.Context, e gateway.EventMessageCreate) error {
	if e.ID != e.ChannelID {
		return nil
	}
	post, err := f.state.Channel(ctx, e.ChannelID)
	if err != nil {
		return err
	}
	s := f.settings.Get(post.GuildID())
	if *post.ParentID() != s.Forum.ID {
		return nil
	}
	greeting := discord.MessageCreate{Content: "Thanks for asking, " + e.Author.Mention() + ". Show your code and its error, and close the post once it is solved."}
	_, err = f.rest.CreateMessage(e.ChannelID, greeting.AddActionRow(discord.NewSuccessButton("Close", f.ids.Generate(closePost{e.Author.ID}))), rest.WithCtx(ctx))
	return errors.Join(err, f.rest.PinMessage(e.ChannelID, e.ID, rest.WithCtx(ctx)), f.mark(ctx, e.ChannelID, s.OpenTag, s.SolvedTag, false))
}

func (f *forum) close(ctx context.Context, e *framework.ComponentEvent, p closePost) error {
	s, member := f.settings.Get(e.GuildID()), e.Member()
	helper := slices.ContainsFunc(s.Helpers, func(role framework.RoleRef) bool { return slices.Contains(member.RoleIDs, role.ID) })
	if e.User().ID != p.Asker && !helper && !member.Permissions.Has(discord.PermissionManageThreads) {
		return framework.Refuse("Only the one who asked, or a helper, can close this post.")
	}
	if err := e.Say(ctx, "Closed by "+e.User().Mention()+"."); err != nil { // first, since a message reopens a post
		return err
	}
	return f.mark(ctx, e.ChannelID(), s.SolvedTag, s.OpenTag, true)
}

// mark puts one tag on a post in place of another.
func (f *forum) mark(ctx context.Context, post snowflake.ID, add, remove string, archived bool) error {
	tags, err := f.state.TagsWith(ctx, post, add, remove)
	if err == nil {
		_, err = f.rest.UpdateChannel(post, discord.GuildPostUpdate{AppliedTags: &tags, Archived: &archived}, rest.WithCtx(ctx))
	}
	return err
}
