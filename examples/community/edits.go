package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

var editsPlugin = framework.Plugin{
	Name: "edits", Description: "Logs edited and deleted messages, with their old text.", Requires: []string{"publisher"},
	Commands: []any{newEdits}, ServerSettings: framework.ServerSettingsOf[editSettings](),
	Intents: gateway.IntentGuildMessages | gateway.IntentMessageContent,
}

type editSettings struct {
	Log framework.ChannelRef `desc:"Where to log; it shows only text that all its readers may see" channels:"text" bot:"post"`
}

type edits struct {
	publisher *publisher.Publisher
	ranks     *ranks.Client
	settings  framework.ServerSettings[editSettings]
}

func newEdits(p *publisher.Publisher, guilds *state.State, s framework.ServerSettings[editSettings]) *edits {
	return &edits{p, ranks.From(guilds), s}
}

func (l *edits) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.OnChange(l.edited), framework.OnChange(l.deleted), framework.OnChange(l.purged)}
}

func (l *edits) edited(ctx context.Context, e gateway.EventMessageUpdate, old *discord.Message) error {
	before, after := "(I don't have the old text.)", quote(e.Message)
	if old != nil {
		before = quote(*old)
	}
	if e.Author.Bot || e.EditedTimestamp == nil || before == after { // a pin or a link's preview is an update too
		return nil
	}
	what := fmt.Sprintf("%s edited %s <t:%d:R>", e.Author.Mention(), e.JumpURL(), e.EditedTimestamp.Unix())
	return l.note(ctx, e.GuildID, e.ChannelID, what, "from\n"+before+"\nto\n"+after)
}

func (l *edits) deleted(ctx context.Context, e gateway.EventMessageDelete, old *discord.Message) error {
	purge := gateway.EventMessageDeleteBulk{IDs: []snowflake.ID{e.ID}, ChannelID: e.ChannelID, GuildID: e.GuildID}
	if old == nil {
		return l.purged(ctx, purge, nil)
	}
	return l.purged(ctx, purge, []discord.Message{*old})
}

func (l *edits) purged(ctx context.Context, e gateway.EventMessageDeleteBulk, old []discord.Message) (err error) {
	for _, m := range old {
		if !m.Author.Bot {
			err = errors.Join(err, l.note(ctx, e.GuildID, e.ChannelID, fmt.Sprintf("A message of %s was deleted in <#%s>:", m.Author.Mention(), e.ChannelID), quote(m)))
		}
	}
	if unknown := len(e.IDs) - len(old); unknown > 0 {
		err = errors.Join(err, l.note(ctx, e.GuildID, e.ChannelID, fmt.Sprintf("Deleted in <#%s>: %d whose text I don't have.", e.ChannelID, unknown), ""))
	}
	return err
}

// note leaves Discord's limits to the publisher, which packs short entries and attaches long ones.
func (l *edits) note(ctx context.Context, guild *snowflake.ID, channel snowflake.ID, what, text string) error {
	log := l.settings.Get(*guild).Log // the plugin's intents bring no DMs
	if !log.IsSet() {
		return nil
	}
	exposes, err := l.ranks.Exposes(ctx, channel, log.ID)
	if exposes && text != "" {
		text = withheld
	}
	return errors.Join(err, l.publisher.Post(ctx, log.ID, publisher.Text(strings.TrimSpace(what+"\n"+text))))
}
