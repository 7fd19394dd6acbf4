package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

var _ = covers(area{name: "Gateway", events: []string{"GUILD_MEMBERS_CHUNK", "RATE_LIMITED"}})

const (
	membersPerChunk = 1000
	maxMembersAsked = 100 // by a prefix or by ID
)

type memberRequest struct {
	GuildID   oneOrMore `json:"guild_id"`
	Query     string    `json:"query"`
	Limit     int       `json:"limit"`
	UserIDs   oneOrMore `json:"user_ids"`
	Presences bool      `json:"presences"`
	Nonce     string    `json:"nonce"`
}

type oneOrMore []ID

// UnmarshalJSON accepts one ID or a list.
func (ids *oneOrMore) UnmarshalJSON(data []byte) error {
	var one ID
	if json.Unmarshal(data, &one) != nil || one == 0 {
		return json.Unmarshal(data, (*[]ID)(ids))
	}
	*ids = oneOrMore{one}
	return nil
}

func (d *Discord) sendMembers(r *receiver, request memberRequest) error {
	if len(request.GuildID) != 1 {
		return errors.New("members are requested for one guild at a time")
	}
	g, err := d.guildOn(r, request.GuildID[0])
	if g == nil {
		return err
	}
	about := object{"guild_id": g.id}
	if request.Nonce != "" && len(request.Nonce) <= 32 {
		about["nonce"] = request.Nonce
	}
	var members idSet
	limit := cmp.Or(max(request.Limit, 0), len(g.memberIDs))
	switch {
	case len(request.UserIDs) > 0:
		asked := idSet(sortedSet(request.UserIDs)).after(0, maxMembersAsked)
		members = without(asked, func(id ID) bool { return !g.memberIDs.has(id) })
		about["not_found"] = without(asked, g.memberIDs.has)
	case request.Query != "":
		members = g.search(request.Query).after(0, min(limit, maxMembersAsked))
	case !r.intents.has(IntentMembers):
		return errors.New("asking for all members needs the members intent")
	case request.Limit == 0 && !windowOf(d.memberLists, g.id).take(time.Now(), 1, 1, d.config.MemberListInterval):
		wait := seconds(time.Until(d.memberLists[g.id].ends))
		r.send("RATE_LIMITED", encode(object{"opcode": opRequestMembers, "retry_after": wait, "meta": about}))
		return nil
	default:
		members = g.memberIDs.after(0, limit)
	}
	count := max(1, (len(members)+membersPerChunk-1)/membersPerChunk)
	for n := range count {
		chunk := members[n*membersPerChunk:].after(0, membersPerChunk)
		about["members"], about["chunk_index"], about["chunk_count"] = g.wireMembers(chunk), n, count
		if request.Presences && r.intents.has(IntentPresences) {
			about["presences"] = d.wirePresences(g, chunk)
		}
		r.send("GUILD_MEMBERS_CHUNK", encode(about))
	}
	return nil
}

// search finds the members whose username or nickname starts with prefix, in any case.
func (g *guild) search(prefix string) idSet {
	prefix = strings.ToLower(prefix)
	return without(g.memberIDs, func(id ID) bool {
		m := g.members[id]
		return !strings.HasPrefix(strings.ToLower(m.User.Username), prefix) && !strings.HasPrefix(strings.ToLower(m.Nick), prefix)
	})
}
