package emulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
)

// Intents is the set of event groups that a gateway client asks for.
type Intents uint64

// The intents whose events the emulator fires. Other valid bits are accepted.
const (
	IntentGuilds          Intents = 1 << 0
	IntentMembers         Intents = 1 << 1
	IntentModeration      Intents = 1 << 2
	IntentExpressions     Intents = 1 << 3
	IntentIntegrations    Intents = 1 << 4
	IntentInvites         Intents = 1 << 6
	IntentVoiceStates     Intents = 1 << 7
	IntentPresences       Intents = 1 << 8
	IntentMessages        Intents = 1 << 9
	IntentReactions       Intents = 1 << 10
	IntentDMMessages      Intents = 1 << 12
	IntentDMReactions     Intents = 1 << 13
	IntentMessageContent  Intents = 1 << 15
	IntentScheduledEvents Intents = 1 << 16
	IntentAutoModRules    Intents = 1 << 20
	IntentAutoModActions  Intents = 1 << 21

	// PrivilegedIntents need a switch in the developer portal: see [Config.DisallowedIntents].
	PrivilegedIntents = IntentMembers | IntentPresences | IntentMessageContent

	validIntents  Intents = 1<<17 - 1 | 3<<20 | 3<<24
	dmIntentShift         = 3 // from a guild intent to its counterpart for direct messages
)

func (i Intents) has(wanted Intents) bool { return i&wanted == wanted }

type event struct {
	name    string
	guild   ID      // picks the shard
	intent  Intents // zero: everyone gets it
	payload func(Intents) []byte
}

// receiver is a gateway session or an attachment.
type receiver struct {
	intents        Intents
	shard, shards  int
	send           func(name string, data []byte) // under the lock; data is shared
	version        int
	sessionID      string
	largeThreshold int
	presence       Presence
	presenceOrder  int       // the highest is the newest
	leftAt         time.Time // when the connection was lost; zero while there is one
}

const attachedSession = "attached"

func (r *receiver) abandoned(now time.Time) bool {
	return !r.leftAt.IsZero() && now.Sub(r.leftAt) > ResumeWindow
}

func (d *Discord) attached() (found []*receiver) {
	for r := range d.receivers {
		if r.sessionID == attachedSession {
			found = append(found, r)
		}
	}
	return found
}

// dismiss ends a receiver, and the bot's stay in the voice channels that its session joined.
func (d *Discord) dismiss(r *receiver) {
	delete(d.receivers, r)
	if r.sessionID == attachedSession && len(d.attached()) > 0 {
		return
	}
	for _, id := range d.botGuilds {
		if g := d.guilds[id]; g.voice[d.bot.ID].SessionID == r.sessionID {
			d.leaveVoice(g, d.bot.ID)
		}
	}
}

func (r *receiver) covers(guild ID) bool {
	return uint64(guild>>timeShift)%uint64(r.shards) == uint64(r.shard)
}

// Attach connects a bot in this process, without a socket, as one session that holds every shard.
// It gets READY and its guilds before Attach returns, and sends with [Discord.Command].
//
// Events arrive one at a time and in order, and the act or REST call that caused one returns only after
// deliver has. So deliver may read snapshots, but must not wait for anything that fires an event, nor call
// detach. It may keep data. Once detach returns, deliver is not called again.
func (d *Discord) Attach(intents Intents, deliver func(event string, data []byte)) (detach func()) {
	box := new(mailbox)
	r := &receiver{version: 10, intents: intents, shards: 1, send: func(name string, data []byte) {
		d.post(box, func() { deliver(name, bytes.Clone(data)) })
	}}
	r.sessionID, r.largeThreshold, r.presence.Status = attachedSession, maxLargeThreshold, "online"
	d.mu.Lock()
	defer d.unlock()
	d.greet(r)
	return func() {
		d.mu.Lock()
		d.dismiss(r)
		d.unlock()
		box.drain(&d.mu)
	}
}

// Dispatch sends any event, whatever the intents, to the shard that holds the guild (zero: the first shard).
func (d *Discord) Dispatch(guildID ID, name string, data []byte) error {
	if !json.Valid(data) {
		return fmt.Errorf("the data of %s is not JSON", name)
	}
	d.mu.Lock()
	defer d.unlock()
	d.dispatchRaw(guildID, name, bytes.Clone(data))
	return nil
}

func (d *Discord) dispatchRaw(guildID ID, name string, data []byte) {
	d.dispatch(event{name: name, guild: guildID, payload: func(Intents) []byte { return data }})
}

// dispatch encodes an event only if somebody listens, and once for all who get the same form.
func (d *Discord) dispatch(e event) {
	if g := d.guilds[e.guild]; g != nil && g.unavailable {
		return
	}
	forms := map[Intents][]byte{}
	for r := range d.receivers {
		if !r.intents.has(e.intent) || !r.covers(e.guild) {
			continue
		}
		form := r.intents & PrivilegedIntents
		if forms[form] == nil {
			forms[form] = e.payload(form)
		}
		r.send(e.name, forms[form])
	}
}

func (d *Discord) guildEvent(g *guild, intent Intents, name string, payload any) {
	if d.botGuilds.has(g.id) {
		d.dispatch(event{name, g.id, intent, func(Intents) []byte { return encode(payload) }})
	}
	d.changed(Change{Kind: GuildChanged, GuildID: g.id})
	// The bot's own member updates are those that need no intent.
	if d.botGuilds.has(g.id) && (name == "GUILD_ROLE_UPDATE" || name == "GUILD_ROLE_DELETE" || name == "GUILD_MEMBER_UPDATE" && intent == 0) {
		d.syncAccess(g)
	}
}

// channelActivity fires an event about a message, which the bot gets only in channels that it can see.
func (d *Discord) channelActivity(ch *channel, intent Intents, name string, payload func(Intents) any) {
	if ch.guild == nil {
		intent <<= dmIntentShift
	}
	if d.permissionsIn(ch, d.bot.ID) != 0 {
		d.dispatch(event{name, ch.GuildID, intent, func(i Intents) []byte { return encode(payload(i)) }})
	}
}

// messageActivity is channelActivity for the payloads that only say where something happened.
func (d *Discord) messageActivity(ch *channel, intent Intents, name string, payload object) {
	payload["channel_id"] = ch.ID
	if ch.guild != nil {
		payload["guild_id"] = ch.GuildID
	}
	d.channelActivity(ch, intent, name, func(Intents) any { return payload })
}

// announce tells every session of a guild that has come, gone out or come back.
func (d *Discord) announce(g *guild) {
	for r := range d.receivers {
		if r.covers(g.id) && d.botGuilds.has(g.id) {
			d.announceTo(r, g)
		}
	}
	d.changed(Change{Kind: GuildChanged, GuildID: g.id})
}

func (d *Discord) announceTo(r *receiver, g *guild) {
	switch {
	case !r.intents.has(IntentGuilds):
	case g.unavailable:
		r.send("GUILD_DELETE", encode(object{"id": g.id, "unavailable": true}))
	default:
		r.send("GUILD_CREATE", encode(d.wireGuildCreate(g, r)))
	}
}

// greet starts a session: READY, then each guild.
func (d *Discord) greet(r *receiver) {
	d.receivers[r] = true
	guilds := d.guildsOf(r)
	r.send("READY", encode(object{
		"v": r.version, "user": d.wireSelf(), "session_id": r.sessionID, "resume_gateway_url": d.GatewayURL() + resumePath,
		"shard": []int{r.shard, r.shards}, "application": object{"id": d.bot.ID, "flags": d.applicationFlags()},
		"guilds":           mapped(guilds, func(id ID) object { return object{"id": id, "unavailable": true} }),
		"private_channels": []object{},
	}))
	for _, id := range guilds {
		d.announceTo(r, d.guilds[id])
	}
}

func (d *Discord) guildsOf(r *receiver) idSet {
	return without(d.botGuilds, func(id ID) bool { return !r.covers(id) })
}
