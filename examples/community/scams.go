package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

var scamsPlugin = framework.Plugin{
	Name: "scams", Description: "Deletes messages with a forbidden phrase or link.", Requires: []string{"publisher"},
	Commands: []any{newScams}, Migrations: migrationsOf("scams"), ServerSettings: framework.ServerSettingsOf[scamSettings](),
	Intents: gateway.IntentGuildMessages | gateway.IntentMessageContent, Permissions: discord.PermissionManageMessages,
}

type scamSettings struct {
	Phrases []string             `desc:"Phrases and domains that give a scam away"`
	Log     framework.ChannelRef `desc:"Where to report scams" channels:"text" bot:"post"`
}

type scams struct {
	db        *bun.DB
	rest      rest.Rest
	ranks     *ranks.Client
	publisher *publisher.Publisher
	settings  framework.ServerSettings[scamSettings]
	worker    *framework.Worker[snowflake.ID]
}

func newScams(db *bun.DB, api rest.Rest, guilds *state.State, p *publisher.Publisher, background *framework.Background,
	settings framework.ServerSettings[scamSettings],
) *scams {
	s := &scams{db: db, rest: api, ranks: ranks.From(guilds), publisher: p, settings: settings}
	s.worker = framework.NewWorker(background, framework.Work[snowflake.ID]{Name: "scams.delete", LeaderOnly: true, Due: s.channels, Run: s.clean})
	return s
}

func (s *scams) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.On(func(ctx context.Context, e gateway.EventMessageCreate) error { return s.check(ctx, e.Message) }).OrderBy(framework.PerUser),
		framework.On(func(ctx context.Context, e gateway.EventMessageUpdate) error { return s.check(ctx, e.Message) }).OrderBy(framework.PerUser),
	}
}

// check leaves the deleting to the worker. In a raid, what piles up while one deletion waits for Discord goes together in the next.
func (s *scams) check(ctx context.Context, m discord.Message) error {
	if m.Member == nil || m.Author.Bot {
		return nil
	}
	settings, text := s.settings.Get(*m.GuildID), framework.Fold(textOf(m))
	if !slices.ContainsFunc(settings.Phrases, func(phrase string) bool { return strings.Contains(text, framework.Fold(phrase)) }) {
		return nil
	}
	guild, guildErr := s.ranks.Guild(ctx, *m.GuildID)
	channel, err := s.ranks.Channel(ctx, m.ChannelID, m.Author.ID)
	if err = cmp.Or(guildErr, err); err != nil || guild.PermissionsIn(channel, *m.Member).Has(discord.PermissionManageMessages) {
		return err
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO scams VALUES (?, ?) ON CONFLICT DO NOTHING`, m.ChannelID, m.ID)
	if s.worker.Wake(m.ChannelID); err != nil || !settings.Log.IsSet() {
		return err
	}
	shown := withheld
	if exposes, _ := s.ranks.Exposes(ctx, m.ChannelID, settings.Log.ID); !exposes { // after an error, the report goes without the text
		shown = framework.Shorten(quote(m), 200)
	}
	return s.publisher.Post(ctx, settings.Log.ID, publisher.Text(fmt.Sprintf("Scam by %s in <#%s>:\n%s", m.Author.Mention(), m.ChannelID, shown)))
}

func (s *scams) channels(ctx context.Context, _ time.Time) (channels []snowflake.ID, next time.Time, err error) {
	err = s.db.NewRaw(`SELECT DISTINCT channel_id FROM scams`).Scan(ctx, &channels)
	return channels, next, err
}

func (s *scams) clean(ctx context.Context, channel snowflake.ID) error {
	var messages []snowflake.ID
	if err := s.db.NewRaw(`SELECT message_id FROM scams WHERE channel_id = ?`, channel).Scan(ctx, &messages); err != nil || len(messages) == 0 {
		return err
	}
	if err := framework.DeleteMessages(ctx, s.rest, channel, messages, rest.WithReason("Scam")); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, `DELETE FROM scams WHERE channel_id = ? AND message_id IN (?)`, channel, bun.List(messages))
	return err
}
