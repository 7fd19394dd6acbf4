package main

import (
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var idlePlugin = framework.Plugin{
	Name: "idle", Description: "Archives the help forum's posts once they fall silent.",
	Requires: []string{"jobs", "forum"}, Options: fx.Invoke(watchIdlePosts), Permissions: discord.PermissionManageThreads,
}

type idlePosts struct {
	rest     rest.Rest
	state    *state.State
	system   *framework.CommandSystem
	clock    framework.Clock
	settings framework.ServerSettings[forumSettings]
}

func watchIdlePosts(api rest.Rest, guilds *state.State, system *framework.CommandSystem, clock framework.Clock,
	queue *jobs.Queue, s framework.ServerSettings[forumSettings],
) {
	p := &idlePosts{api, guilds, system, clock, s}
	queue.Every("idle.archive", 10*time.Minute, p.archiveAll)
}

func (p *idlePosts) archiveAll(ctx context.Context) error {
	guilds, err := p.state.GuildIDs(ctx)
	for _, guild := range guilds {
		if s := p.settings.Get(guild); s.Forum.IsSet() && p.system.Enabled(guild, "idle") {
			err = errors.Join(err, p.archive(ctx, guild, s))
		}
	}
	return err
}

func (p *idlePosts) archive(ctx context.Context, guild snowflake.ID, s forumSettings) error {
	posts, err := p.state.Posts(ctx, guild, s.Forum.ID)
	for _, post := range posts {
		if !post.Pinned && p.clock.Now().Sub(post.LastActive) >= s.Idle {
			_, failed := p.rest.UpdateChannel(post.Thread.ID(), discord.GuildPostUpdate{Archived: new(true)}, rest.WithCtx(ctx), rest.WithReason("Idle"))
			err = errors.Join(err, framework.IgnoreGone(failed))
		}
	}
	return err
}
