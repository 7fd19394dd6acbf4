package emulator

import (
	"cmp"
	"encoding/json"
	"time"
)

// This file gives the world Discord's shape, with every field that Discord always sends.

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic("emulator: encoding its own payload: " + err.Error())
	}
	return data
}

func timestamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05.000000-07:00"))
}

// null encodes as JSON's null.
type null *struct{}

func (d *Discord) wireChannel(ch *channel) object {
	out := object{"id": ch.ID, "type": ch.Type, "flags": 0, "last_message_id": ch.lastMessageID}
	if ch.guild == nil {
		out["recipients"] = []wireUser{d.users[ch.Recipient].wire()}
		return out
	}
	out["guild_id"], out["name"], out["parent_id"], out["rate_limit_per_user"] = ch.GuildID, ch.Name, ch.ParentID, 0
	if ch.Type.IsThread() {
		out["owner_id"], out["member_count"] = cmp.Or(ch.creator, ch.guild.ownerID), 1
		out["message_count"], out["total_message_sent"] = len(ch.public), len(ch.public)
		out["thread_metadata"] = object{"archived": ch.Archived, "archive_timestamp": timestamp(ch.ID.Time()), "auto_archive_duration": 1440, "locked": false}
		return out
	}
	out["position"], out["topic"], out["nsfw"] = ch.Position, orNull(ch.Topic), ch.NSFW
	out["permission_overwrites"] = mapped(ch.Overwrites, func(o Overwrite) object {
		kind := 0
		if _, isUser := d.users[o.ID]; isUser {
			kind = 1
		}
		return object{"id": o.ID, "type": kind, "allow": o.Allow, "deny": o.Deny}
	})
	return out
}

// wireChannels lists either a guild's threads or its other channels.
func (d *Discord) wireChannels(g *guild, threads bool) []object {
	out := []object{}
	for _, id := range g.channels {
		if ch := d.channels[id]; ch.Type.IsThread() == threads && !ch.Archived {
			out = append(out, d.wireChannel(ch))
		}
	}
	return out
}
