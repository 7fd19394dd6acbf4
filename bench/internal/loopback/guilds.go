package loopback

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// What every guild has. A channel has three overwrites.
const (
	Roles    = 40
	Channels = 50
)

// IDs, names and texts are drawn at random, since repeating them would flatter whatever compresses.
type dice struct{ *rand.Rand }

func diceFor(kind, n uint64) dice { return dice{rand.New(rand.NewPCG(n*0x9e3779b97f4a7c15, kind))} }

func (d dice) id() uint64 { return 700_000_000_000_000_000 + d.Uint64N(1<<59) }

// vocabulary is 4,096 made-up words.
var vocabulary = func() (words [4096]string) {
	const letters = "eeeetttaaaooiinnsshhrrdlcumwfgypbvk"
	d := diceFor(0, 0)
	for i := range words {
		for range 2 + d.IntN(7) {
			words[i] += string(letters[d.IntN(len(letters))])
		}
	}
	return words
}()

// words favours the start of the vocabulary, as speech favours common words.
func (d dice) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[d.IntN(1+d.IntN(len(vocabulary)))]
	}
	return strings.Join(words, " ")
}

// permissions has about a quarter of the bits.
func (d dice) permissions() uint64 { return d.Uint64N(1<<50) & d.Uint64N(1<<50) }

func (d *Discord) readyEvent(shard int, guilds []uint64) []byte {
	stubs := make([]string, len(guilds))
	for i, n := range guilds {
		guild, _ := place(n)
		stubs[i] = fmt.Sprintf(`{"id":"%d","unavailable":true}`, guild)
	}
	return fmt.Appendf(nil, `{"v":10,"user":%s,"session_id":"%d","resume_gateway_url":%q,"shard":[%[2]d,%[4]d],`+
		`"application":{"id":%q,"flags":0},"guilds":[%s]}`, botUser, shard, d.gatewayURL(), d.Shards, applicationID, strings.Join(stubs, ","))
}

const memberFields = `"nick":null,"avatar":null,"banner":null,"premium_since":null,"communication_disabled_until":null,` +
	`"deaf":false,"mute":false,"pending":false,"flags":0`

func guildEvent(n uint64) []byte {
	guild, first := place(n)
	d := diceFor(1, n)
	roles, channels := []uint64{guild}, []uint64{first}
	for len(roles) < Roles {
		roles = append(roles, d.id())
	}
	for len(channels) < Channels {
		channels = append(channels, d.id())
	}
	b := fmt.Appendf(make([]byte, 0, 40<<10), `{"id":"%d","name":"%s","icon":"%016x%016x","owner_id":"%d","unavailable":false,"large":true,`+
		`"member_count":%d,"joined_at":"2025-03-04T05:06:07.123000+00:00","preferred_locale":"en-US","description":null,"splash":null,`+
		`"banner":null,"afk_channel_id":null,"afk_timeout":300,"verification_level":1,"default_message_notifications":1,`+
		`"explicit_content_filter":2,"mfa_level":0,"nsfw_level":0,"premium_tier":1,"premium_subscription_count":3,"max_members":25000000,`+
		`"system_channel_id":"%d","system_channel_flags":0,"features":["COMMUNITY","NEWS","INVITE_SPLASH","ANIMATED_ICON"],`+
		`"emojis":[],"stickers":[],"threads":[],"presences":[],"voice_states":[],"stage_instances":[],"guild_scheduled_events":[],`+
		`"members":[{"user":`+botUser+`,"roles":["%d"],"joined_at":"2025-03-04T05:06:07.123000+00:00",`+memberFields+`}],"roles":[`,
		guild, d.words(3), d.Uint64(), d.Uint64(), d.id(), d.IntN(5000), first, roles[1])
	for position, id := range roles {
		b = fmt.Appendf(b, `{"id":"%d","name":"%s","position":%d,"permissions":"%d","color":%[5]d,`+
			`"colors":{"primary_color":%[5]d,"secondary_color":null,"tertiary_color":null},"hoist":%t,"managed":false,"mentionable":%t,`+
			`"icon":null,"unicode_emoji":null,"tags":{},"flags":0},`,
			id, d.words(2), position, d.permissions(), d.IntN(1<<24), d.IntN(4) == 0, d.IntN(4) == 0)
	}
	b = append(b[:len(b)-1], `],"channels":[`...)
	for position, id := range channels {
		b = fmt.Appendf(b, `{"id":"%d","type":0,"name":"%s","position":%d,"topic":"%s","parent_id":null,"last_message_id":"%d",`+
			`"nsfw":false,"rate_limit_per_user":0,"flags":0,"permission_overwrites":[`, id, d.words(1), position, d.words(d.IntN(10)), d.id())
		for _, role := range []uint64{guild, roles[1+d.IntN(Roles/2)], roles[1+Roles/2+d.IntN(Roles/2-1)]} {
			b = fmt.Appendf(b, `{"id":"%d","type":0,"allow":"%d","deny":"%d"},`, role, d.IntN(16)<<10, d.IntN(4)<<14)
		}
		b = append(b[:len(b)-1], `]},`...)
	}
	return append(b[:len(b)-1], `]}`...)
}

// appendChat adds the nth message, of about 1 KB, and returns the length of its content.
func appendChat(b []byte, n, guildNumber uint64, readable bool) ([]byte, int) {
	guild, channel := place(guildNumber)
	d := diceFor(2, n)
	author, content := diceFor(3, d.Uint64N(users)), ""
	if readable {
		content = d.words(1 + d.IntN(30))
	}
	return fmt.Appendf(b, `{"type":0,"tts":false,"timestamp":"2026-01-02T03:%02d:%02d.%03d000+00:00","pinned":false,"nonce":"%d",`+
		`"mentions":[],"mention_roles":[],"mention_everyone":false,"member":{"roles":["%d","%d","%d"],`+
		`"joined_at":"2025-03-%02dT%02d:%02d:07.%03d000+00:00",`+memberFields+`},"id":"%d","flags":0,"embeds":[],"edited_timestamp":null,`+
		`"content":"%s","components":[],"channel_type":0,"channel_id":"%d","author":{"username":"%s","public_flags":0,"primary_guild":null,`+
		`"id":"%d","global_name":"%s","display_name_styles":null,"discriminator":"0","collectibles":null,"clan":null,`+
		`"avatar_decoration_data":null,"avatar":"%016x%016x"},"attachments":[],"guild_id":"%d"}`,
		n/60_000%60, n/1000%60, n%1000, d.id(), author.id(), author.id(), author.id(),
		1+author.IntN(28), author.IntN(24), author.IntN(60), author.IntN(1000), d.id(),
		content, channel, author.words(1), author.id(), author.words(2), author.Uint64(), author.Uint64(), guild), len(content)
}
