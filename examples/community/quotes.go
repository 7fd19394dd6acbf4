package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var quotesPlugin = framework.Plugin{
	Name: "quotes", Description: "Puts messages that get enough stars on a board.",
	Commands: []any{newQuotes}, Migrations: migrationsOf("quotes"), ServerSettings: framework.ServerSettingsOf[quoteSettings](),
	Intents:     gateway.IntentGuildMessageReactions | gateway.IntentMessageContent,
	Permissions: discord.PermissionSendMessages | discord.PermissionEmbedLinks | discord.PermissionReadMessageHistory,
}

const star = "⭐"

type quoteSettings struct {
	Board  framework.ChannelRef `desc:"Where quotes go" channels:"text" bot:"post"`
	Needed int                  `desc:"How many ⭐ it takes" min:"1" default:"3"`
}

type quotes struct {
	db       *bun.DB
	rest     rest.Rest
	ranks    *ranks.Client
	settings framework.ServerSettings[quoteSettings]
}

func newQuotes(db *bun.DB, api rest.Rest, guilds *state.State, s framework.ServerSettings[quoteSettings]) *quotes {
	return &quotes{db, api, ranks.From(guilds), s}
}

func (q *quotes) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.On(q.starred).OrderBy(framework.PerChannel)} // so two stars at once make one quote
}

func (q *quotes) starred(ctx context.Context, e gateway.EventMessageReactionAdd) error {
	s := q.settings.Get(*e.GuildID)
	if e.Emoji.Reaction() != star || !s.Board.IsSet() || e.ChannelID == s.Board.ID {
		return nil
	}
	if quoted, err := q.db.NewSelect().Table("quotes").Where("message_id = ?", e.MessageID).Exists(ctx); err != nil || quoted {
		return err
	}
	if exposes, err := q.ranks.Exposes(ctx, e.ChannelID, s.Board.ID); exposes {
		return err
	}
	m, err := q.rest.GetMessage(e.ChannelID, e.MessageID, rest.WithCtx(ctx))
	if err != nil || !slices.ContainsFunc(m.Reactions, func(r discord.MessageReaction) bool { return r.Emoji.Name == star && r.Count >= s.Needed }) {
		return framework.IgnoreGone(err)
	}
	_, err = q.rest.CreateMessage(s.Board.ID, discord.MessageCreate{
		Content: fmt.Sprintf("%s **%s** in %s", star, framework.Escape(m.Author.EffectiveName()), discord.MessageURL(*e.GuildID, m.ChannelID, m.ID)),
		Embeds:  []discord.Embed{{Description: framework.Shorten(quote(*m), 4096)}},
		Nonce:   m.ID.String(), EnforceNonce: true, // which makes it safe for the client to retry
	}, rest.WithCtx(ctx))
	if err == nil {
		_, err = q.db.ExecContext(ctx, `INSERT INTO quotes VALUES (?)`, m.ID)
	}
	return err
}
