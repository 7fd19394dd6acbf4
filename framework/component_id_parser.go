package framework

import (
	"context"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// ComponentIdParser turns a custom ID back into its payload and policy. Only the [CommandSystem] holds one,
// so that no handler can act on a payload whose policy has not been enforced.
type ComponentIdParser struct{ store *componentstore.Store }

// parse looks the used ID up, and keeps every other ID on its message alive with it.
func (p ComponentIdParser) parse(ctx context.Context, in *wire.Interaction) (componentstore.Record, error) {
	record, err := p.store.Lookup(ctx, in.Data.CustomID)
	if err != nil || in.Message == nil {
		return record, err
	}
	var others []string
	onMessage := false
	for component := range wire.Interactive(in.Message.Components) {
		if component.CustomID == in.Data.CustomID {
			onMessage = true
		} else {
			others = append(others, component.CustomID)
		}
	}
	if onMessage {
		// This mends the tie to the message if a crash came between sending it and noting its ID.
		p.store.Bind(hostOf(in), in.Data.CustomID)
	}
	return record, p.store.Heat(ctx, others...)
}

// lendToken lets the deadlines on a clicked message use the click's token, which outlasts that of the message.
func (p ComponentIdParser) lendToken(in *wire.Interaction) {
	var customIDs []string
	for component := range wire.Interactive(in.Message.Components) {
		customIDs = append(customIDs, component.CustomID)
	}
	host := hostOf(in)
	host.Token, host.TokenExpires = in.Token, in.ID.Time().Add(restclient.TokenLife)
	p.store.Bind(host, customIDs...)
}

func hostOf(in *wire.Interaction) componentstore.Message {
	return componentstore.Message{
		GuildID: uint64(in.GuildID), ChannelID: uint64(in.ChannelID), ID: uint64(in.Message.ID),
		Private: in.Message.Flags.Has(discord.MessageFlagEphemeral),
	}
}
