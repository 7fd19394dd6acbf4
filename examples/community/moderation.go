package main

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

var moderationPlugin = framework.Plugin{
	Name: "moderation", Description: "Warns members, and keeps their history.",
	Services: []any{newCases}, Commands: []any{newModeration}, Migrations: migrationsOf("moderation"),
}

const moderating = discord.PermissionModerateMembers

// cases is the record of what moderators have done, for any plugin to add to.
type cases struct {
	db    *bun.DB
	rest  rest.Rest
	state *state.State
}

func newCases(db *bun.DB, api rest.Rest, guilds *state.State) *cases { return &cases{db, api, guilds} }

type caseOptions struct {
	Member discord.ResolvedMember `desc:"Who it is about"`
	Reason string                 `desc:"Why; they will be told" max:"300"`
}

// file records an action, such as "warned", and tells the member and the moderator.
func (c *cases) file(ctx context.Context, e *framework.SlashEvent, action string, o caseOptions) error {
	_, err := c.db.ExecContext(ctx, `INSERT INTO moderation_cases VALUES (?, ?, ?, ?, ?, ?)`, e.GuildID(), o.Member.User.ID, e.ID(), e.User().ID, action, o.Reason)
	if err != nil {
		return err
	}
	guild, err := c.state.Guild(ctx, e.GuildID())
	if err == nil {
		notice := fmt.Sprintf("In %s you were %s: %s", framework.Escape(guild.Name), action, framework.Escape(o.Reason))
		_, err = framework.SendDM(ctx, c.rest, o.Member.User.ID, discord.MessageCreate{Content: notice})
	}
	done := o.Member.Mention() + " was " + action + "."
	if err != nil { // the action stands, so "try again" would mislead
		done += " I could not send them a DM."
	}
	return e.Say(ctx, done)
}

type moderation struct {
	*cases
	pages widgets.Paginator[history]
}

func newModeration(c *cases) *moderation {
	return &moderation{c, widgets.Paginator[history]{PageSize: 5}}
}

type history struct {
	User snowflake.ID `json:"user"`
}

func (history) Kind() string { return "moderation.history" }

func (m *moderation) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("warn", "Warn a member", m.warn).Require(moderating).Ephemeral(),
		framework.Slash("history", "List a user's warnings and mutes", m.show).Require(moderating).Ephemeral(),
		m.pages.Route(ids, m.load).Require(moderating),
	}
}

func (m *moderation) warn(ctx context.Context, e *framework.SlashEvent, o caseOptions) error {
	if err := e.CheckRank(ctx, o.Member.Member); err != nil {
		return err
	}
	return m.file(ctx, e, "warned", o)
}

type historyOptions struct {
	User discord.User `desc:"Whose history"`
}

func (m *moderation) show(ctx context.Context, e *framework.SlashEvent, o historyOptions) error {
	return m.pages.Show(ctx, e.Event, history{o.User.ID})
}

func (m *moderation) load(ctx context.Context, i *framework.Interaction, h history, offset, limit int) (widgets.Page, error) {
	var rows []struct {
		ID, ModeratorID snowflake.ID
		Action, Reason  string
	}
	total, err := m.db.NewSelect().Table("moderation_cases").Column("id", "moderator_id", "action", "reason").
		Where("guild_id = ? AND user_id = ?", i.GuildID(), h.User).Order("id DESC").Offset(int64(offset)).Limit(int64(limit)).ScanAndCount(ctx, &rows)
	page := widgets.Page{Total: int(total)}
	for _, row := range rows {
		text := fmt.Sprintf("<t:%d:d> %s by <@%s>: %s", row.ID.Time().Unix(), row.Action, row.ModeratorID, framework.Escape(row.Reason))
		page.Embeds = append(page.Embeds, discord.Embed{Description: text})
	}
	return page, err
}
