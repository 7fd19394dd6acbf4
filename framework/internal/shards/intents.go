package shards

import (
	"strings"

	"github.com/disgoorg/disgo/gateway"
)

// Need is the intents that deliver an event. With neither, it always arrives.
type Need struct {
	InGuild, InDM gateway.Intents
	// Name is that of InGuild in disgo.
	Name string
}

// MetBy reports whether any such event arrives under the intents.
func (n Need) MetBy(intents gateway.Intents) bool {
	return n.Covers(intents, true) || n.Covers(intents, false)
}

// Covers reports whether the intents deliver such an event from a guild, or from outside one.
func (n Need) Covers(intents gateway.Intents, inGuild bool) bool {
	if !inGuild && n.InDM != 0 {
		return intents.Has(n.InDM)
	}
	return intents.Has(n.InGuild)
}

// eventsByNeed is every event that Discord documents, but for interactions, which have routes of their own.
var eventsByNeed = map[Need]string{
	// The bot's own member updates, and the chunks that it asks for, need no intent.
	{}: `READY RESUMED RATE_LIMITED USER_UPDATE APPLICATION_COMMAND_PERMISSIONS_UPDATE GUILD_MEMBER_UPDATE GUILD_MEMBERS_CHUNK
		VOICE_SERVER_UPDATE SOUNDBOARD_SOUNDS CHANNEL_INFO ENTITLEMENT_CREATE ENTITLEMENT_UPDATE ENTITLEMENT_DELETE
		SUBSCRIPTION_CREATE SUBSCRIPTION_UPDATE SUBSCRIPTION_DELETE`,
	{gateway.IntentGuilds, 0, "IntentGuilds"}: `GUILD_CREATE GUILD_UPDATE GUILD_DELETE GUILD_ROLE_CREATE GUILD_ROLE_UPDATE
		GUILD_ROLE_DELETE CHANNEL_CREATE CHANNEL_UPDATE CHANNEL_DELETE THREAD_CREATE THREAD_UPDATE THREAD_DELETE THREAD_LIST_SYNC
		THREAD_MEMBER_UPDATE THREAD_MEMBERS_UPDATE STAGE_INSTANCE_CREATE STAGE_INSTANCE_UPDATE STAGE_INSTANCE_DELETE
		VOICE_CHANNEL_STATUS_UPDATE VOICE_CHANNEL_START_TIME_UPDATE ` + string(EventsMissed),
	{gateway.IntentGuilds, gateway.IntentDirectMessages, "IntentGuilds"}: `CHANNEL_PINS_UPDATE`,
	{gateway.IntentGuildMembers, 0, "IntentGuildMembers"}:                `GUILD_MEMBER_ADD GUILD_MEMBER_REMOVE`,
	{gateway.IntentGuildModeration, 0, "IntentGuildModeration"}:          `GUILD_BAN_ADD GUILD_BAN_REMOVE GUILD_AUDIT_LOG_ENTRY_CREATE`,
	{gateway.IntentGuildExpressions, 0, "IntentGuildExpressions"}: `GUILD_EMOJIS_UPDATE GUILD_STICKERS_UPDATE
		GUILD_SOUNDBOARD_SOUND_CREATE GUILD_SOUNDBOARD_SOUND_UPDATE GUILD_SOUNDBOARD_SOUND_DELETE GUILD_SOUNDBOARD_SOUNDS_UPDATE`,
	{gateway.IntentGuildIntegrations, 0, "IntentGuildIntegrations"}: `GUILD_INTEGRATIONS_UPDATE INTEGRATION_CREATE INTEGRATION_UPDATE
		INTEGRATION_DELETE`,
	{gateway.IntentGuildWebhooks, 0, "IntentGuildWebhooks"}:       `WEBHOOKS_UPDATE`,
	{gateway.IntentGuildInvites, 0, "IntentGuildInvites"}:         `INVITE_CREATE INVITE_DELETE`,
	{gateway.IntentGuildVoiceStates, 0, "IntentGuildVoiceStates"}: `VOICE_STATE_UPDATE VOICE_CHANNEL_EFFECT_SEND`,
	{gateway.IntentGuildPresences, 0, "IntentGuildPresences"}:     `PRESENCE_UPDATE`,
	{gateway.IntentGuildMessages, gateway.IntentDirectMessages, "IntentGuildMessages"}: `MESSAGE_CREATE MESSAGE_UPDATE MESSAGE_DELETE
		MESSAGE_DELETE_BULK`,
	{gateway.IntentGuildMessageReactions, gateway.IntentDirectMessageReactions, "IntentGuildMessageReactions"}: `MESSAGE_REACTION_ADD
		MESSAGE_REACTION_REMOVE MESSAGE_REACTION_REMOVE_ALL MESSAGE_REACTION_REMOVE_EMOJI`,
	{gateway.IntentGuildMessageTyping, gateway.IntentDirectMessageTyping, "IntentGuildMessageTyping"}: `TYPING_START`,
	{gateway.IntentGuildMessagePolls, gateway.IntentDirectMessagePolls, "IntentGuildMessagePolls"}: `MESSAGE_POLL_VOTE_ADD
		MESSAGE_POLL_VOTE_REMOVE`,
	{gateway.IntentGuildScheduledEvents, 0, "IntentGuildScheduledEvents"}: `GUILD_SCHEDULED_EVENT_CREATE GUILD_SCHEDULED_EVENT_UPDATE
		GUILD_SCHEDULED_EVENT_DELETE GUILD_SCHEDULED_EVENT_USER_ADD GUILD_SCHEDULED_EVENT_USER_REMOVE`,
	{gateway.IntentAutoModerationConfiguration, 0, "IntentAutoModerationConfiguration"}: `AUTO_MODERATION_RULE_CREATE
		AUTO_MODERATION_RULE_UPDATE AUTO_MODERATION_RULE_DELETE`,
	{gateway.IntentAutoModerationExecution, 0, "IntentAutoModerationExecution"}: `AUTO_MODERATION_ACTION_EXECUTION`,
}

// EventsMissed is the framework's own event, for a guild whose events may have been missed.
const EventsMissed gateway.EventType = "GUILD_EVENTS_MISSED"

// NeedOf returns what the event needs, and whether it is one that can be listened to.
func NeedOf(event gateway.EventType) (need Need, known bool) {
	for need, events := range eventsByNeed {
		for name := range strings.FieldsSeq(events) {
			if name == string(event) {
				return need, true
			}
		}
	}
	return Need{}, false
}
