package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

var mutePlugin = framework.Plugin{
	Name: "mute", Description: "Mutes members for a time, with a role.", Requires: []string{"jobs", "moderation"},
	Commands: []any{newMutes}, Migrations: migrationsOf("mute"), ServerSettings: framework.ServerSettingsOf[muteSettings](),
	Intents: gateway.IntentGuilds | gateway.IntentGuildMembers,
}

type muteSettings struct {
	Role framework.RoleRef `desc:"A role that your channels forbid to write" bot:"grant"`
}

type mutes struct {
	*cases
	queue    *jobs.Queue
	cluster  framework.Cluster
	clock    framework.Clock
	settings framework.ServerSettings[muteSettings]
}

func newMutes(c *cases, queue *jobs.Queue, cluster framework.Cluster, clock framework.Clock, s framework.ServerSettings[muteSettings]) *mutes {
	m := &mutes{c, queue, cluster, clock, s}
	jobs.Handle(queue, m.enforce)
	return m
}

// mute is the key of a row in mutes, and the job that makes Discord agree with that row.
type mute struct {
	GuildID snowflake.ID `json:"guild"`
	UserID  snowflake.ID `json:"user"`
	RoleID  snowflake.ID `json:"role"`
}

func (mute) Kind() string { return "mute.enforce" }

func (j mute) lock() string { return "mute/" + j.UserID.String() }

func (m *mutes) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("mute", "Mute a member, or change when their mute ends", m.mute).Ephemeral().
			Require(moderating).RequireBot(discord.PermissionManageRoles).Check(m.settings.Needs("role")),
		framework.On(func(ctx context.Context, e gateway.EventGuildMemberAdd) error {
			return m.restore(ctx, e.GuildID, e.User.ID)
		}),
		framework.OnMissedEvents(func(ctx context.Context, guild snowflake.ID) error { return m.restore(ctx, guild, 0) }),
	}
}

type muteOptions struct {
	Member discord.ResolvedMember `desc:"Whom to mute"`
	For    time.Duration          `desc:"How long, such as 10m or 2d" min:"1s" max:"365d"`
	Reason string                 `desc:"Why; they will be told" max:"300"`
}

func (m *mutes) mute(ctx context.Context, e *framework.SlashEvent, o muteOptions) error {
	job := mute{e.GuildID(), o.Member.User.ID, m.settings.Get(e.GuildID()).Role.ID}
	if err := e.CheckRank(ctx, o.Member.Member); err != nil {
		return err
	}
	end := m.clock.Now().Add(o.For)
	err := m.cluster.Hold(ctx, job.lock(), func(ctx context.Context) error {
		_, err := m.queue.At(ctx, end, job) // first, so that no crash leaves the role on for ever
		if err == nil {
			err = ranks.From(m.state).HandOut(ctx, job.GuildID, job.UserID, job.RoleID, rest.WithReason(e.User().Username+": "+o.Reason))
		}
		if err == nil {
			_, err = m.db.ExecContext(ctx, `INSERT INTO mutes VALUES (?, ?, ?, ?)
				ON CONFLICT (guild_id, user_id, role_id) DO UPDATE SET ends_at = excluded.ends_at`, job.GuildID, job.UserID, job.RoleID, end.Unix())
		}
		return err
	})
	if err != nil {
		return err
	}
	return m.file(ctx, e, fmt.Sprintf("muted until <t:%d:f>", end.Unix()), caseOptions{o.Member, o.Reason})
}

// restore mutes a user again, or with zero all who are muted, since leaving a guild sheds all roles.
func (m *mutes) restore(ctx context.Context, guild, user snowflake.ID) error {
	var all []mute
	err := m.db.NewRaw(`SELECT guild_id, user_id, role_id FROM mutes WHERE guild_id = ?0 AND (user_id = ?1 OR ?1 = 0)`, guild, user).Scan(ctx, &all)
	for _, job := range all {
		_, failed := m.queue.After(ctx, 0, job)
		err = errors.Join(err, failed)
	}
	return err
}

// enforce goes by the row, so a job that runs twice, or whose mute was extended, does no harm.
func (m *mutes) enforce(ctx context.Context, job mute) error {
	return m.cluster.Hold(ctx, job.lock(), func(ctx context.Context) error {
		const row = "guild_id = ?guild_id AND user_id = ?user_id AND role_id = ?role_id"
		running, err := m.db.NewSelect().Model(&job).Where(row).Where("ends_at > ?", m.clock.Now().Unix()).Exists(ctx)
		if running {
			return framework.IgnoreGone(ranks.From(m.state).HandOut(ctx, job.GuildID, job.UserID, job.RoleID, rest.WithReason("Still muted")))
		} else if err != nil {
			return err
		}
		err = framework.IgnoreGone(m.rest.RemoveMemberRole(job.GuildID, job.UserID, job.RoleID, rest.WithCtx(ctx), rest.WithReason("The mute is over")))
		if err == nil { // or the row stays, for restore to try again
			_, err = m.db.NewDelete().Model(&job).Where(row).Exec(ctx)
		}
		return err
	})
}
