package shards

import (
	"strings"

	"github.com/disgoorg/disgo/gateway"
)

// Need is the intents of which an event needs one, with the name of the usual one.
type Need struct {
	AnyOf gateway.Intents
	Name  string
}

// byPrefix is searched in order, so the specific prefixes come first.
var byPrefix = []struct {
	prefix string
	need   Need
}{
	{"MESSAGE_REACTION_", Need{gateway.IntentGuildMessageReactions | gateway.IntentDirectMessageReactions, "IntentGuildMessageReactions"}},
	{"MESSAGE_POLL_", Need{gateway.IntentGuildMessagePolls | gateway.IntentDirectMessagePolls, "IntentGuildMessagePolls"}},
	{"MESSAGE_", Need{gateway.IntentGuildMessages | gateway.IntentDirectMessages, "IntentGuildMessages"}},
	{"TYPING_", Need{gateway.IntentGuildMessageTyping | gateway.IntentDirectMessageTyping, "IntentGuildMessageTyping"}},
	{"GUILD_MEMBER_ADD", Need{gateway.IntentGuildMembers, "IntentGuildMembers"}},
	{"GUILD_MEMBER_REMOVE", Need{gateway.IntentGuildMembers, "IntentGuildMembers"}},
	{"GUILD_MEMBER", Need{}}, // the bot's own updates and requested chunks need none
	{"GUILD_BAN_", Need{gateway.IntentGuildModeration, "IntentGuildModeration"}},
	{"GUILD_AUDIT_", Need{gateway.IntentGuildModeration, "IntentGuildModeration"}},
	{"GUILD_EMOJIS_", Need{gateway.IntentGuildExpressions, "IntentGuildExpressions"}},
	{"GUILD_STICKERS_", Need{gateway.IntentGuildExpressions, "IntentGuildExpressions"}},
	{"GUILD_SOUNDBOARD_", Need{gateway.IntentGuildExpressions, "IntentGuildExpressions"}},
	{"GUILD_INTEGRATIONS_", Need{gateway.IntentGuildIntegrations, "IntentGuildIntegrations"}},
	{"GUILD_SCHEDULED_", Need{gateway.IntentGuildScheduledEvents, "IntentGuildScheduledEvents"}},
	{"GUILD_", Need{gateway.IntentGuilds, "IntentGuilds"}},
	{"CHANNEL_PINS_", Need{gateway.IntentGuilds | gateway.IntentDirectMessages, "IntentGuilds"}},
	{"CHANNEL_", Need{gateway.IntentGuilds, "IntentGuilds"}},
	{"THREAD_", Need{gateway.IntentGuilds, "IntentGuilds"}},
	{"STAGE_", Need{gateway.IntentGuilds, "IntentGuilds"}},
	{"INTEGRATION_", Need{gateway.IntentGuildIntegrations, "IntentGuildIntegrations"}},
	{"WEBHOOKS_", Need{gateway.IntentGuildWebhooks, "IntentGuildWebhooks"}},
	{"INVITE_", Need{gateway.IntentGuildInvites, "IntentGuildInvites"}},
	{"VOICE_STATE_", Need{gateway.IntentGuildVoiceStates, "IntentGuildVoiceStates"}},
	{"VOICE_CHANNEL_EFFECT_", Need{gateway.IntentGuildVoiceStates, "IntentGuildVoiceStates"}},
	{"PRESENCE_", Need{gateway.IntentGuildPresences, "IntentGuildPresences"}},
	{"AUTO_MODERATION_RULE_", Need{gateway.IntentAutoModerationConfiguration, "IntentAutoModerationConfiguration"}},
	{"AUTO_MODERATION_ACTION_", Need{gateway.IntentAutoModerationExecution, "IntentAutoModerationExecution"}},
}

// NeedOf returns what the event needs; the zero Need if it always arrives.
func NeedOf(event gateway.EventType) Need {
	for _, entry := range byPrefix {
		if strings.HasPrefix(string(event), entry.prefix) {
			return entry.need
		}
	}
	return Need{}
}
