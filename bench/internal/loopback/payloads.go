package loopback

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
)

const (
	users         = 100_000
	discordEpoch  = 1420070400000
	applicationID = "1200000000000000001"
	firstUser     = 1230000000000000000
)

// The types of interaction.
const (
	Command      = 2
	Component    = 3
	Autocomplete = 4
	ModalSubmit  = 5
)

// Action is something that a user does.
type Action struct {
	Type int
	// User picks one of 100,000 users, and Guild one of the guilds. Any number will do.
	User, Guild uint64
	// Data is the interaction's data, as JSON.
	Data string
	// Message, from [Discord.Shown], holds the component that is used.
	Message string
}

// GuildStep is the difference between the IDs of one guild and the next, which is therefore on the next shard.
const GuildStep = 1 << 22

// FirstGuild and FirstChannel are where guild 0 is. The nth guild's channel is n further on.
const (
	FirstGuild   = 1210000000000000000
	FirstChannel = 1220000000000000000
)

func place(n uint64) (guild, channel uint64) { return FirstGuild + n*GuildStep, FirstChannel + n }

// An interaction's token holds its ID, and is as long as Discord's.
const tokenHead = "aW50ZXJhY3Rpb246"

var tokenTail = strings.Repeat("Tm90QVNlY3JldA", 13)

func idInToken(token string) uint64 {
	id, _ := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(token, tokenHead), tokenTail), 10, 64)
	return id // 0 is no interaction's
}

const userFields = `"avatar":"0123456789abcdef0123456789abcdef","avatar_decoration_data":null,"collectibles":null,` +
	`"display_name_styles":null,"primary_guild":null,"discriminator":"0","public_flags":0`

const botUser = `{"id":"` + applicationID + `","username":"bench","global_name":null,"bot":true,` + userFields + `}`

const interactionFormat = `{"version":1,"type":%[1]d,"id":"%[2]d","application_id":"` + applicationID + `",` +
	`"token":"` + tokenHead + `%[2]d%[3]s",` +
	`"member":{"user":{"id":"%[4]d","username":"ada_lovelace","global_name":"Ada 🌳",` + userFields + `},` +
	`"roles":["1240000000000000001","1240000000000000002","1240000000000000003"],"permissions":"2248473465835073",` +
	`"nick":null,"avatar":null,"banner":null,"joined_at":"2025-03-04T05:06:07.123000+00:00","premium_since":null,` +
	`"communication_disabled_until":null,"unusual_dm_activity_until":null,"deaf":false,"mute":false,"pending":false,"flags":0},` +
	`"locale":"en-US","guild_locale":"en-US","guild_id":"%[5]d",` +
	`"guild":{"id":"%[5]d","locale":"en-US","features":["COMMUNITY","NEWS","INVITE_SPLASH","ANIMATED_ICON"]},` +
	`"channel_id":"%[6]d","channel":{"id":"%[6]d","type":0,"guild_id":"%[5]d","name":"general",` +
	`"topic":"Talk about anything, and be kind to each other.","position":1,"parent_id":"1250000000000000001","nsfw":false,` +
	`"flags":0,"rate_limit_per_user":0,"last_message_id":"%[2]d","permissions":"2248473465835073"},` +
	`"app_permissions":"2248473465835073","entitlements":[],"entitlement_sku_ids":[],"context":0,` +
	`"authorizing_integration_owners":{"0":"%[5]d"},"attachment_size_limit":10485760,"data":%[7]s`

func appendInteraction(b []byte, id uint64, a Action) []byte {
	guild, channel := place(a.Guild)
	b = fmt.Appendf(b, interactionFormat, a.Type, id, tokenTail, firstUser+a.User%users, guild, channel, a.Data)
	if a.Message != "" {
		b = append(append(b, `,"message":`...), a.Message...)
	}
	return append(b, '}')
}

const messageAuthor = `{"id":"1230000000000000000","username":"charles","global_name":"Charles",` + userFields + `}`

const messageFormat = `{"id":"%[1]d","channel_id":"%[2]d","type":20,"content":%[3]s,"flags":%[4]d,"components":%[5]s,` +
	`"author":` + botUser + `,"application_id":"` + applicationID + `","webhook_id":"` + applicationID + `",` +
	`"timestamp":"2026-01-02T03:04:05.678000+00:00","edited_timestamp":null,"tts":false,"pinned":false,"position":0,` +
	`"mention_everyone":false,"mentions":[],"mention_roles":[],"attachments":[],"embeds":[],` +
	`"interaction":{"id":"%[1]d","type":2,"name":"spoiler","user":` + messageAuthor + `},` +
	`"interaction_metadata":{"id":"%[1]d","type":2,"name":"spoiler","command_type":1,"user":` + messageAuthor + `,` +
	`"authorizing_integration_owners":{"0":"%[6]d"}}}`

// Shown returns the message object that Discord makes of a bot's reply in the nth guild.
func (d *Discord) Shown(id, n uint64, body Body) string {
	guild, channel := place(n % uint64(d.Guilds))
	content, _ := json.Marshal(body.Content) // every string can be encoded
	return fmt.Sprintf(messageFormat, id, channel, content, body.Flags, cmp.Or(string(body.Components), "[]"), guild)
}
