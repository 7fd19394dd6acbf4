package emulator

var _ = covers(area{
	name: "Interactions",
	routes: routes{
		RouteCallback: (*Discord).postCallback,
		RouteFollowUp: (*Discord).postFollowUp,
		"GET /webhooks/{application}/{token}/messages/{message}": (*Discord).getReply,
		RouteEditReply:   (*Discord).patchReply,
		RouteDeleteReply: (*Discord).deleteReply,
	},
	events: []string{"INTERACTION_CREATE"},
})

var _ = covers(area{
	name: "Channels",
	routes: routes{
		"GET /guilds/{guild}/channels":                       (*Discord).listChannels,
		"POST /guilds/{guild}/channels":                      (*Discord).postChannel,
		"GET /channels/{channel}":                            (*Discord).getChannel,
		"PATCH /channels/{channel}":                          (*Discord).patchChannel,
		"DELETE /channels/{channel}":                         (*Discord).removeChannel,
		"PUT /channels/{channel}/permissions/{overwrite}":    (*Discord).putOverwrite,
		"DELETE /channels/{channel}/permissions/{overwrite}": (*Discord).deleteOverwrite,
		"POST /channels/{channel}/typing":                    (*Discord).postTyping,
	},
	events: []string{"CHANNEL_CREATE", "CHANNEL_UPDATE", "CHANNEL_DELETE"},
})

var _ = covers(area{
	name: "Threads",
	routes: routes{
		"POST /channels/{channel}/threads":                    (*Discord).postThread,
		"POST /channels/{channel}/messages/{message}/threads": (*Discord).postThread,
	},
	events: []string{"THREAD_CREATE", "THREAD_UPDATE", "THREAD_DELETE"},
})

var _ = covers(area{
	name: "Messages",
	routes: routes{
		RouteListMessages:  (*Discord).listMessages,
		RouteCreateMessage: (*Discord).postMessage,
		"GET /channels/{channel}/messages/{message}": (*Discord).getMessage,
		RouteEditMessage:   (*Discord).patchMessage,
		RouteDeleteMessage: (*Discord).removeMessage,
		"POST /channels/{channel}/messages/bulk-delete": (*Discord).bulkDelete,
	},
	events: []string{"MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE", "MESSAGE_DELETE_BULK"},
})

var _ = covers(area{
	name: "Reactions",
	routes: routes{
		RouteAddReaction:   (*Discord).putReaction,
		RouteListReactions: (*Discord).listReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions":                (*Discord).deleteReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}":        (*Discord).deleteReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/@me":    (*Discord).deleteReaction,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/{user}": (*Discord).deleteReaction,
	},
	events: []string{"MESSAGE_REACTION_ADD", "MESSAGE_REACTION_REMOVE", "MESSAGE_REACTION_REMOVE_ALL", "MESSAGE_REACTION_REMOVE_EMOJI"},
})
