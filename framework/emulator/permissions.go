package emulator

import "slices"

// Permissions is Discord's set of permission bits. In JSON it is a string.
type Permissions uint64

// The permissions that the emulator enforces. Other bits are stored and passed on.
const (
	KickMembers            Permissions = 1 << 1
	BanMembers             Permissions = 1 << 2
	Administrator          Permissions = 1 << 3
	ManageChannels         Permissions = 1 << 4
	ManageGuild            Permissions = 1 << 5
	AddReactions           Permissions = 1 << 6
	ViewChannel            Permissions = 1 << 10
	SendMessages           Permissions = 1 << 11
	SendTTSMessages        Permissions = 1 << 12
	ManageMessages         Permissions = 1 << 13
	EmbedLinks             Permissions = 1 << 14
	AttachFiles            Permissions = 1 << 15
	ReadMessageHistory     Permissions = 1 << 16
	MentionEveryone        Permissions = 1 << 17
	UseExternalEmojis      Permissions = 1 << 18
	Connect                Permissions = 1 << 20
	ManageNicknames        Permissions = 1 << 27
	ManageRoles            Permissions = 1 << 28
	ManageWebhooks         Permissions = 1 << 29
	UseApplicationCommands Permissions = 1 << 31
	ManageThreads          Permissions = 1 << 34
	CreatePublicThreads    Permissions = 1 << 35
	CreatePrivateThreads   Permissions = 1 << 36
	UseExternalStickers    Permissions = 1 << 37
	SendMessagesInThreads  Permissions = 1 << 38
	ModerateMembers        Permissions = 1 << 40
	SetVoiceChannelStatus  Permissions = 1 << 48
	SendPolls              Permissions = 1 << 49
	PinMessages            Permissions = 1 << 51
	BypassSlowmode         Permissions = 1 << 52

	// EveryonePermissions is what @everyone has in a new guild.
	EveryonePermissions = chatPermissions | CreatePublicThreads | CreatePrivateThreads | SendMessagesInThreads |
		Connect | Speak | UseExternalApps | RequestToSpeak | UseSoundboard | ChangeNickname | CreateInstantInvite
	// BotPermissions is what the bot's own role has when the bot joins a guild.
	BotPermissions = EveryonePermissions | KickMembers | BanMembers | ManageChannels | ManageMessages |
		MentionEveryone | ManageNicknames | ManageRoles | ModerateMembers | ManageWebhooks | ManageThreads | PinMessages

	chatPermissions = ViewChannel | SendMessages | EmbedLinks | AttachFiles | ReadMessageHistory | AddReactions |
		UseExternalEmojis | UseExternalStickers | UseApplicationCommands | SendPolls
	allPermissions Permissions = 1<<53 - 1
	dmPermissions              = chatPermissions | MentionEveryone | PinMessages
)

// Has reports whether p holds every bit of wanted.
func (p Permissions) Has(wanted Permissions) bool { return p&wanted == wanted }

// MarshalJSON implements [encoding/json.Marshaler].
func (p Permissions) MarshalJSON() ([]byte, error) { return quoted(uint64(p)), nil }

// UnmarshalJSON accepts a string or a number.
func (p *Permissions) UnmarshalJSON(data []byte) error { return unquote(data, (*uint64)(p)) }

// SetInvitePermissions replaces [BotPermissions] for the guilds that the bot joins from now on.
func (d *Discord) SetInvitePermissions(p Permissions) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.invitePermissions = &p
}

// Permissions is what a user may do in a channel: nothing, if they cannot see it or it does not exist.
func (d *Discord) Permissions(user, channel ID) Permissions {
	d.mu.Lock()
	defer d.mu.Unlock()
	ch := d.channels[channel]
	if ch == nil {
		return 0
	}
	return d.permissionsIn(ch, user)
}

func (g *guild) permissions(user ID) Permissions {
	member, ok := g.members[user]
	if !ok {
		return 0
	}
	p := g.roles[g.id].Permissions
	for _, role := range member.Roles {
		p |= g.roles[role].Permissions
	}
	if user == g.ownerID || p.Has(Administrator) {
		return allPermissions
	}
	return p
}

func (d *Discord) permissionsIn(ch *channel, user ID) Permissions {
	g := ch.guild
	if g == nil {
		if user == ch.Recipient || user == d.bot.ID {
			return dmPermissions
		}
		return 0
	}
	member, ok := g.members[user]
	p := g.permissions(user)
	if !ok || p.Has(Administrator) {
		return p
	}
	overwrites := ch.Overwrites
	if ch.Type.IsThread() {
		overwrites = d.channels[ch.ParentID].Overwrites
	}
	var layers [3]Overwrite // @everyone, the member's roles pooled, the member
	for _, o := range overwrites {
		switch {
		case o.ID == g.id:
			layers[0] = o
		case o.ID == user:
			layers[2] = o
		case slices.Contains(member.Roles, o.ID):
			layers[1].Allow |= o.Allow
			layers[1].Deny |= o.Deny
		}
	}
	for _, layer := range layers {
		p = p&^layer.Deny | layer.Allow&^Administrator
	}
	if ch.Type.IsVoice() && !p.Has(Connect) {
		p &= ViewChannel
	}
	if member.TimedOutUntil.After(d.Now()) {
		p &= ViewChannel | ReadMessageHistory
	}
	if !p.Has(ViewChannel) || ch.Type == ChannelPrivateThread && !p.Has(ManageThreads) && !ch.members.has(user) {
		return 0
	}
	if !p.Has(ch.sendPermission()) {
		p &^= MentionEveryone | SendTTSMessages | AttachFiles | EmbedLinks
	}
	return p
}

// authorPermissions is permissionsIn for an author, who may be a webhook. Overwrites do not hold one back.
func (d *Discord) authorPermissions(ch *channel, author ID) Permissions {
	if _, ok := d.webhooks[author]; ok {
		return EveryonePermissions | MentionEveryone | SendTTSMessages
	}
	return d.permissionsIn(ch, author)
}

// reads reports whether a user gets at a channel's messages. Seeing a voice channel is not enough for that.
func (d *Discord) reads(ch *channel, user ID) bool {
	held := d.permissionsIn(ch, user)
	return held != 0 && (!ch.Type.IsVoice() || held.Has(Connect))
}

func (ch *channel) sendPermission() Permissions {
	if ch.Type.IsThread() {
		return SendMessagesInThreads
	}
	return SendMessages
}

// above reports whether r ranks strictly higher. Of two roles at one position the older does.
func (r Role) above(other Role) bool {
	return r.Position > other.Position || r.Position == other.Position && r.ID < other.ID
}

func (g *guild) topRole(user ID) Role {
	top := g.roles[g.id]
	for _, id := range g.members[user].Roles {
		if role := g.roles[id]; role.above(top) {
			top = role
		}
	}
	return top
}

// outranks reports whether actor may kick, ban or rename target.
func (g *guild) outranks(actor, target ID) bool {
	return target != g.ownerID && (actor == g.ownerID || g.topRole(actor).above(g.topRole(target)))
}

func (g *guild) canManage(actor ID, role Role) bool {
	return g.permissions(actor).Has(ManageRoles) && (actor == g.ownerID || g.topRole(actor).above(role))
}
