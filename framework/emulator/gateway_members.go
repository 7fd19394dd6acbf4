package emulator

import (
	"encoding/json"
	"slices"
	"strings"
)

const membersPerChunk = 1000

type memberRequest struct {
	GuildID ID        `json:"guild_id"`
	Query   string    `json:"query"`
	Limit   int       `json:"limit"`
	UserIDs oneOrMore `json:"user_ids"`
	Nonce   string    `json:"nonce"`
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

func (d *Discord) sendMembers(s *socket, data []byte) {
	var request memberRequest
	switch {
	case json.Unmarshal(data, &request) != nil:
		d.misuse(s, closeDecodeError, "a malformed request for members")
	case len(request.UserIDs) == 0 && request.Query == "" && !s.session.intents.has(IntentMembers):
		d.violate(GatewayMisuse, "asking for all members needs the members intent")
	case d.botGuilds.has(request.GuildID):
		for _, chunk := range d.guilds[request.GuildID].memberChunks(request) {
			s.session.send("GUILD_MEMBERS_CHUNK", encode(chunk))
		}
	}
}

func (g *guild) memberChunks(request memberRequest) []object {
	matches := without(g.memberIDs, func(id ID) bool {
		return len(request.UserIDs) > 0 && !slices.Contains(request.UserIDs, id) ||
			!strings.HasPrefix(strings.ToLower(g.members[id].User.Username), strings.ToLower(request.Query))
	})
	if request.Limit > 0 {
		matches = matches.after(0, request.Limit)
	}
	chunks := make([]object, max(1, (len(matches)+membersPerChunk-1)/membersPerChunk))
	for n := range chunks {
		chunks[n] = object{
			"guild_id": g.id, "members": g.wireMembers(matches[n*membersPerChunk:].after(0, membersPerChunk)), "nonce": request.Nonce,
			"chunk_index": n, "chunk_count": len(chunks), "not_found": orEmpty(without(request.UserIDs, g.memberIDs.has)),
		}
	}
	return chunks
}
