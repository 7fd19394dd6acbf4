package emulator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The routes that tests name most often, for a [Fault], a [RateLimit] or [Discord.RequestCount].
// [Routes] lists them all.
const (
	RouteCallback         = "POST /interactions/{interaction}/{token}/callback"
	RouteFollowUp         = "POST /webhooks/{application}/{token}"
	RouteEditReply        = "PATCH /webhooks/{application}/{token}/messages/{message}" // @original too
	RouteDeleteReply      = "DELETE /webhooks/{application}/{token}/messages/{message}"
	RouteListMessages     = "GET /channels/{channel}/messages"
	RouteCreateMessage    = "POST /channels/{channel}/messages"
	RouteEditMessage      = "PATCH /channels/{channel}/messages/{message}"
	RouteDeleteMessage    = "DELETE /channels/{channel}/messages/{message}"
	RouteAddReaction      = "PUT /channels/{channel}/messages/{message}/reactions/{emoji}/@me"
	RouteListReactions    = "GET /channels/{channel}/messages/{message}/reactions/{emoji}"
	RouteGetMember        = "GET /guilds/{guild}/members/{user}"
	RouteAddMemberRole    = "PUT /guilds/{guild}/members/{user}/roles/{role}"
	RouteRemoveMemberRole = "DELETE /guilds/{guild}/members/{user}/roles/{role}"
	RouteBan              = "PUT /guilds/{guild}/bans/{user}"
	RouteListCommands     = "GET /applications/{application}/commands"
	RouteSetCommands      = "PUT /applications/{application}/commands"
	RouteSetGuildCommands = "PUT /applications/{application}/guilds/{guild}/commands"
)

// Routes lists every REST route that the emulator covers.
func Routes() []string { return slices.Sorted(maps.Keys(routes())) }

func mustBeRoute(route string) {
	if routes()[route] == nil {
		panic(fmt.Sprintf("emulator: %q is no route; these are:\n%s", route, strings.Join(Routes(), "\n")))
	}
}

func routes() map[string]handler {
	const (
		reply     = " /webhooks/{application}/{token}/messages/{message}"
		channel   = " /channels/{channel}"
		message   = channel + "/messages/{message}"
		reactions = message + "/reactions"
		guild     = " /guilds/{guild}"
	)
	table := map[string]handler{
		"GET /gateway":                     (*Discord).getGateway,
		"GET /gateway/bot":                 (*Discord).getGatewayBot,
		"GET /applications/@me":            (*Discord).getApplication,
		"GET /oauth2/applications/@me":     (*Discord).getApplication,
		"GET /users/@me":                   (*Discord).getSelf,
		"GET /users/{user}":                (*Discord).getUser,
		"GET /users/@me/guilds":            (*Discord).listOwnGuilds,
		"DELETE /users/@me/guilds/{guild}": (*Discord).leaveGuild,
		"POST /users/@me/channels":         (*Discord).postDM,

		RouteCallback:    (*Discord).postCallback,
		RouteFollowUp:    (*Discord).postFollowUp,
		"GET" + reply:    (*Discord).getReply,
		RouteEditReply:   (*Discord).patchReply,
		RouteDeleteReply: (*Discord).deleteReply,

		"GET" + channel:    (*Discord).getChannel,
		"PATCH" + channel:  (*Discord).patchChannel,
		"DELETE" + channel: (*Discord).removeChannel,
		"PUT" + channel + "/permissions/{overwrite}":    (*Discord).putOverwrite,
		"DELETE" + channel + "/permissions/{overwrite}": (*Discord).deleteOverwrite,
		"POST" + channel + "/typing":                    (*Discord).postTyping,
		"POST" + channel + "/threads":                   (*Discord).postThread,
		"POST" + message + "/threads":                   (*Discord).postThread,

		RouteListMessages:  (*Discord).listMessages,
		RouteCreateMessage: (*Discord).postMessage,
		"GET" + message:    (*Discord).getMessage,
		RouteEditMessage:   (*Discord).patchMessage,
		RouteDeleteMessage: (*Discord).removeMessage,
		"POST" + channel + "/messages/bulk-delete": (*Discord).bulkDelete,

		RouteAddReaction:                         (*Discord).putReaction,
		RouteListReactions:                       (*Discord).listReactions,
		"DELETE" + reactions:                     (*Discord).deleteReactions,
		"DELETE" + reactions + "/{emoji}":        (*Discord).deleteReactions,
		"DELETE" + reactions + "/{emoji}/@me":    (*Discord).deleteReaction,
		"DELETE" + reactions + "/{emoji}/{user}": (*Discord).deleteReaction,

		"GET" + guild:                      (*Discord).getGuild,
		"GET" + guild + "/emojis":          (*Discord).listEmojis,
		"GET" + guild + "/channels":        (*Discord).listChannels,
		"POST" + guild + "/channels":       (*Discord).postChannel,
		"GET" + guild + "/roles":           (*Discord).listRoles,
		"POST" + guild + "/roles":          (*Discord).postRole,
		"PATCH" + guild + "/roles":         (*Discord).moveRoles,
		"GET" + guild + "/roles/{role}":    (*Discord).getRole,
		"PATCH" + guild + "/roles/{role}":  (*Discord).patchRole,
		"DELETE" + guild + "/roles/{role}": (*Discord).removeRole,

		"GET" + guild + "/members":           (*Discord).listMembers,
		RouteGetMember:                       (*Discord).getMember,
		"PATCH" + guild + "/members/{user}":  (*Discord).patchMember,
		"DELETE" + guild + "/members/{user}": (*Discord).kickMember,
		RouteAddMemberRole:                   (*Discord).changeMemberRole,
		RouteRemoveMemberRole:                (*Discord).changeMemberRole,
		"GET" + guild + "/bans":              (*Discord).listBans,
		"GET" + guild + "/bans/{user}":       (*Discord).getBan,
		RouteBan:                             (*Discord).putBan,
		"DELETE" + guild + "/bans/{user}":    (*Discord).deleteBan,
	}
	for _, commands := range []string{" /applications/{application}/commands", " /applications/{application}/guilds/{guild}/commands"} {
		table["GET"+commands] = inScope((*Discord).listCommands)
		table["PUT"+commands] = inScope((*Discord).putCommands)
		table["POST"+commands] = inScope((*Discord).postCommand)
		table["GET"+commands+"/{command}"] = inScope((*Discord).getCommand)
		table["PATCH"+commands+"/{command}"] = inScope((*Discord).patchCommand)
		table["DELETE"+commands+"/{command}"] = inScope((*Discord).deleteCommand)
	}
	return table
}
