package framework

import (
	"cmp"
	"context"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// corePlugin owns the framework's own listeners. Its intents say what they take if it arrives, and are not asked for:
// a bot would get a hundred messages for each click, only to hear of a few deletions.
var corePlugin = &Plugin{Name: "framework", Essential: true, Intents: gateway.IntentGuilds | gateway.IntentGuildMessages | gateway.IntentDirectMessages}

// deletionListeners revoke the IDs of what is deleted in Discord. GUILD_DELETE is not among them: it mostly
// means that the bot was removed, and its messages are still there if it is invited back.
// They read plain JSON, since disgo cannot decode a channel of a type that it does not know.
func (h *housekeeping) deletionListeners() []Route {
	store := h.services.Store
	type deletion struct {
		ID      snowflake.ID        `json:"id"`
		IDs     []snowflake.ID      `json:"ids"`
		GuildID snowflake.ID        `json:"guild_id"`
		Type    discord.ChannelType `json:"type"`
	}
	on := func(event gateway.EventType, revoke func(context.Context, deletion) (int, error)) Route {
		return OnEvent(event, func(ctx context.Context, d deletion) error {
			_, err := revoke(ctx, d)
			return err
		})
	}
	channel := func(ctx context.Context, d deletion) (int, error) {
		return store.RevokeChannel(ctx, uint64(d.GuildID), uint64(d.ID))
	}
	return []Route{
		on(gateway.EventTypeMessageDelete, func(ctx context.Context, d deletion) (int, error) { return store.RevokeMessages(ctx, uint64(d.ID)) }),
		on(gateway.EventTypeMessageDeleteBulk, func(ctx context.Context, d deletion) (int, error) {
			return store.RevokeMessages(ctx, numbers(d.IDs)...)
		}),
		on(gateway.EventTypeChannelDelete, func(ctx context.Context, d deletion) (int, error) {
			if d.GuildID != 0 && !slices.Contains(threadless, d.Type) {
				h.threads.Wake(deletedChannel{uint64(d.GuildID), uint64(d.ID)})
			}
			return channel(ctx, d)
		}),
		on(gateway.EventTypeThreadDelete, channel),
	}
}

var threadless = []discord.ChannelType{discord.ChannelTypeGuildVoice, discord.ChannelTypeGuildStageVoice, discord.ChannelTypeGuildCategory}

type deletedChannel struct{ guild, id uint64 }

// inconclusive reports whether a request failed without Discord's verdict on what it asked about.
func inconclusive(err error) bool {
	return err != nil && (restclient.StatusOf(err) == 0 || restclient.Transient(err))
}

// revokeThreads asks Discord which channels went with their parent, since no event tells.
func (h *housekeeping) revokeThreads(ctx context.Context, parent deletedChannel) error {
	return h.services.Store.RevokeThreads(ctx, parent.guild, parent.id, func(id uint64) (place componentstore.Place, err error) {
		var channel struct {
			GuildID  snowflake.ID `json:"guild_id"`
			ParentID snowflake.ID `json:"parent_id"`
			Thread   *struct{}    `json:"thread_metadata"`
		}
		err = h.services.Client.Do(rest.GetChannel.Compile(nil, id), nil, &channel, rest.WithCtx(Bulk(ctx)))
		if inconclusive(err) {
			return place, err
		}
		place.GuildID, place.Gone = uint64(channel.GuildID), rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownChannel)
		if channel.Thread != nil {
			place.ParentID = uint64(channel.ParentID)
		}
		return place, nil
	})
}

// checkMessages asks after the messages that show permanent IDs, whose deletion the bot may not have heard of.
func (h *housekeeping) checkMessages(ctx context.Context, _ struct{}) error {
	client := h.services.Client
	closed := map[uint64]bool{} // each refusal counts towards a ban
	return h.services.Store.CheckMessages(ctx, uint64(client.ApplicationID()), func(m componentstore.Message) (componentstore.Finding, error) {
		if closed[m.ChannelID] {
			return componentstore.Unclear, nil
		}
		var message struct {
			Author        struct{ ID snowflake.ID } `json:"author"`
			ApplicationID snowflake.ID              `json:"application_id"`
		}
		switch err := client.Do(rest.GetMessage.Compile(nil, m.ChannelID, m.ID), nil, &message, rest.WithCtx(Bulk(ctx))); {
		case rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage, rest.JSONErrorCodeUnknownChannel):
			return componentstore.Gone, nil
		case inconclusive(err):
			return componentstore.Unclear, err
		case err != nil:
			closed[m.ChannelID] = true
		case cmp.Or(message.ApplicationID, message.Author.ID) == client.ApplicationID():
			return componentstore.Ours, nil
		}
		return componentstore.Unclear, nil
	})
}
