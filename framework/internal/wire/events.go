package wire

import (
	"encoding/json"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// GuildChannel decodes a guild's channel or thread.
func GuildChannel(data []byte) (discord.GuildChannel, error) {
	var decoded discord.UnmarshalChannel
	if err := codec.Unmarshal(data, &decoded); err != nil {
		return nil, err
	}
	channel, ok := decoded.Channel.(discord.GuildChannel)
	if !ok {
		return nil, fmt.Errorf("channel %s is not in a guild", decoded.ID())
	}
	return channel, nil
}

// DecodeEvent decodes an event, or a part of one, into what into points at. It fills in what Discord leaves out
// of the objects in an event because the event has it already, such as a message's Member.User.
func DecodeEvent(data []byte, into any) (err error) {
	if channel, ok := into.(*discord.GuildChannel); ok {
		*channel, err = GuildChannel(data)
		return err
	}
	if own, ok := into.(json.Unmarshaler); ok {
		err = own.UnmarshalJSON(data) // the codec would first scan and copy all of it
	} else {
		err = codec.Unmarshal(data, into)
	}
	if err != nil {
		return err
	}
	switch e := into.(type) {
	case *gateway.EventMessageCreate:
		completeMessage(&e.Message)
	case *gateway.EventMessageUpdate:
		completeMessage(&e.Message)
	case **discord.Message:
		completeMessage(*e)
	case *[]discord.Message:
		for i := range *e {
			completeMessage(&(*e)[i])
		}
	case *gateway.EventVoiceStateUpdate:
		e.Member.GuildID = e.GuildID
	case *gateway.EventTypingStart:
		if e.Member != nil && e.GuildID != nil {
			e.Member.GuildID, e.User = *e.GuildID, e.Member.User
		}
	case *gateway.EventGuildMembersChunk:
		for i := range e.Members {
			e.Members[i].GuildID = e.GuildID
		}
	case *gateway.EventThreadMembersUpdate:
		for i := range e.AddedMembers {
			e.AddedMembers[i].Member.GuildID = e.GuildID
		}
	case *gateway.EventGuildCreate:
		completeGuild(&e.GatewayGuild)
	case *gateway.EventGuildUpdate:
		completeGuild(&e.GatewayGuild)
	}
	return nil
}

func completeMessage(m *discord.Message) {
	if m.Member != nil {
		m.Member.User = m.Author
	}
	if replied := m.ReferencedMessage; replied != nil && replied.GuildID == nil {
		replied.GuildID = m.GuildID
	}
}

func completeGuild(g *discord.GatewayGuild) {
	for i := range g.Roles {
		g.Roles[i].GuildID = g.ID
	}
	for i := range g.Emojis {
		g.Emojis[i].GuildID = g.ID
	}
	for i := range g.Members {
		g.Members[i].GuildID = g.ID
	}
	for i := range g.VoiceStates {
		g.VoiceStates[i].GuildID = g.ID
	}
	for i, channel := range g.Channels {
		g.Channels[i] = discord.ApplyGuildIDToChannel(channel, g.ID)
	}
	for i, thread := range g.Threads {
		g.Threads[i] = discord.ApplyGuildIDToThread(thread, g.ID)
	}
}
