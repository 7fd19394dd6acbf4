package access

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

// Need is what a request takes of the bot.
type Need struct {
	// One of Guild and Channel says where, unless the request is about neither.
	Guild, Channel snowflake.ID
	// Permissions are none for a request that this package does not know.
	Permissions discord.Permissions
	// Rank says that the bot's highest role must also be above a role or a member.
	Rank bool
}

// requests lists methods, the start of a path, and what they take. The first match counts.
var requests = []struct {
	methods, path string
	permissions   discord.Permissions
	rank          bool
}{
	{"PUT DELETE", "guilds/*/members/*/roles", discord.PermissionManageRoles, true},
	{"PATCH", "guilds/*/members/@me", discord.PermissionChangeNickname, false},
	{"PATCH", "guilds/*/members", 0, true}, // see fields
	{"DELETE", "guilds/*/members", discord.PermissionKickMembers, true},
	{"PUT", "guilds/*/bans", discord.PermissionBanMembers, true},
	{"GET DELETE", "guilds/*/bans", discord.PermissionBanMembers, false},
	{"POST", "guilds/*/bulk-ban", discord.PermissionBanMembers | discord.PermissionManageGuild, true},
	{"GET POST", "guilds/*/prune", discord.PermissionKickMembers | discord.PermissionManageGuild, false},
	{"POST", "guilds/*/roles", discord.PermissionManageRoles, false},
	{"PATCH DELETE", "guilds/*/roles", discord.PermissionManageRoles, true},
	{"POST PATCH", "guilds/*/channels", discord.PermissionManageChannels, false},
	{"GET", "guilds/*/audit-logs", discord.PermissionViewAuditLog, false},
	{"GET", "guilds/*/webhooks", discord.PermissionManageWebhooks, false},
	{"GET", "guilds/*/invites", discord.PermissionManageGuild, false},
	{"GET POST PATCH DELETE", "guilds/*/auto-moderation", discord.PermissionManageGuild, false},
	{"POST", "guilds/*/emojis", discord.PermissionCreateGuildExpressions, false},
	{"PATCH DELETE", "guilds/*/emojis", discord.PermissionManageGuildExpressions, false},
	{"POST", "guilds/*/stickers", discord.PermissionCreateGuildExpressions, false},
	{"PATCH DELETE", "guilds/*/stickers", discord.PermissionManageGuildExpressions, false},
	{"POST", "guilds/*/scheduled-events", discord.PermissionCreateEvents, false},
	{"PATCH DELETE", "guilds/*/scheduled-events", discord.PermissionManageEvents, false},
	{"PATCH", "guilds/*/", discord.PermissionManageGuild, false},

	{"PUT", "channels/*/messages/*/reactions", discord.PermissionAddReactions | discord.PermissionReadMessageHistory, false},
	{"PUT DELETE", "channels/*/messages/pins", discord.PermissionPinMessages, false},
	{"PUT DELETE", "channels/*/pins", discord.PermissionPinMessages, false},
	{"POST", "channels/*/messages/*/threads", discord.PermissionCreatePublicThreads, false},
	{"POST", "channels/*/messages/bulk-delete", discord.PermissionManageMessages, false},
	{"DELETE", "channels/*/messages", discord.PermissionManageMessages, false},
	{"POST", "channels/*/messages", discord.PermissionSendMessages, false},
	{"GET", "channels/*/messages", discord.PermissionReadMessageHistory, false},
	{"POST", "channels/*/typing", discord.PermissionSendMessages, false},
	{"PUT DELETE", "channels/*/permissions", discord.PermissionManageRoles, false},
	{"GET POST", "channels/*/webhooks", discord.PermissionManageWebhooks, false},
	{"POST", "channels/*/invites", discord.PermissionCreateInstantInvite, false},
	{"PATCH DELETE", "channels/*/", discord.PermissionManageChannels, false},
}

// fields are the parts of a member's change, and of a message, that take a permission of their own.
var fields = map[string]map[string]discord.Permissions{
	"PATCH guilds/*/members": {
		"nick": discord.PermissionManageNicknames, "roles": discord.PermissionManageRoles, "mute": discord.PermissionMuteMembers,
		"deaf": discord.PermissionDeafenMembers, "channel_id": discord.PermissionMoveMembers,
		"communication_disabled_until": discord.PermissionModerateMembers,
	},
	"POST channels/*/messages": {
		"embeds": discord.PermissionEmbedLinks, "poll": discord.PermissionSendPolls, "tts": discord.PermissionSendTTSMessages,
		"message_reference": discord.PermissionReadMessageHistory,
	},
}

var (
	resource = regexp.MustCompile(`/((guilds|channels)/(\d+).*)`)
	number   = regexp.MustCompile(`\d+`)
)

// NeedOf returns what the request takes. body is its JSON, if it has any.
func NeedOf(request *http.Request, body []byte) (need Need) {
	match := resource.FindStringSubmatch(request.URL.Path)
	if match == nil {
		return need
	}
	if id, _ := snowflake.Parse(match[3]); match[2] == "guilds" { // one that is too large names no place
		need.Guild = id
	} else {
		need.Channel = id
	}
	path := number.ReplaceAllString(match[1], "*") + "/"
	for _, known := range requests {
		// An entry that ends in a slash is a whole path.
		if !strings.Contains(known.methods, request.Method) || path != known.path && !strings.HasPrefix(path, known.path+"/") {
			continue
		}
		need.Permissions, need.Rank = known.permissions, known.rank
		var sent map[string]json.RawMessage
		_ = json.Unmarshal(body, &sent) // without a body, no field adds a permission
		for field := range sent {
			need.Permissions |= fields[request.Method+" "+known.path][field]
		}
		if need.Channel != 0 && strings.HasPrefix(request.Header.Get("Content-Type"), "multipart/") {
			need.Permissions |= discord.PermissionAttachFiles
		}
		break
	}
	return need
}
