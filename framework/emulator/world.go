package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const defaultLocale = "en-US"

type world struct {
	invitePermissions *Permissions // nil: BotPermissions

	app          application
	users        map[ID]User
	presences    map[ID]Presence // by user
	guilds       map[ID]*guild
	guildIDs     idSet
	botGuilds    idSet
	channels     map[ID]*channel
	dms          map[ID]*channel // by user
	emojis       map[ID]customEmoji
	invites      map[string]Invite
	entitlements map[ID]Entitlement
	named        map[ID]ID // each stable ID, and the ordinary one that it stands for
}

func newWorld() world {
	return world{
		users: map[ID]User{}, presences: map[ID]Presence{}, guilds: map[ID]*guild{}, channels: map[ID]*channel{}, dms: map[ID]*channel{},
		emojis: map[ID]customEmoji{}, invites: map[string]Invite{}, entitlements: map[ID]Entitlement{}, named: map[ID]ID{},
	}
}

type guild struct {
	id, ownerID, botRoleID ID
	name, locale           string
	settings               GuildSettings
	welcome                welcomeScreen
	unavailable            bool
	roles                  map[ID]Role
	members                map[ID]Member
	memberIDs, channels    idSet
	emojis                 idSet
	banned                 idSet
	banReasons             map[ID]string
	voice                  map[ID]VoiceState // by user
	stages                 map[ID]stage      // by channel
	sounds                 map[ID]sound
	events                 map[ID]ScheduledEvent
	rules                  map[ID]AutoModRule
	commandPermissions     map[ID][]CommandPermission // by command, and the application's under its ID
	auditLog               recent[AuditEntry]
}

// AddUser creates an account and returns it with its ID.
func (d *Discord) AddUser(user User) User {
	d.mu.Lock()
	defer d.mu.Unlock()
	user.ID = d.namedID("user", user.Username)
	d.users[user.ID] = user
	return user
}

// User looks up an account.
func (d *Discord) User(id ID) (User, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	user, ok := d.users[id]
	return user, ok
}

// Users lists all accounts in order of creation, the bot's too.
func (d *Discord) Users() []User {
	d.mu.Lock()
	defer d.mu.Unlock()
	return mapped(d.oldestFirst(slices.Sorted(maps.Keys(d.users))), func(id ID) User { return d.users[id] })
}

// AddGuild creates a guild from the Name, OwnerID (default: the application's owner) and Locale (default: en-US)
// of spec. It has one text channel, "general". Its members are its owner and the bot, whose role has
// [BotPermissions] at [BotRolePosition]. Consecutive guilds fall on consecutive shards.
func (d *Discord) AddGuild(spec Guild) (Guild, error) {
	d.mu.Lock()
	defer d.unlock()
	owner, ok := d.users[cmp.Or(spec.OwnerID, d.owner.ID)]
	if !ok {
		return Guild{}, missing("user", spec.OwnerID)
	}
	// Dated to the past, a millisecond apart: the shard depends on the time in the ID.
	const firstGuild = 160_000_000_000
	id := ID(firstGuild+len(d.guilds)) << timeShift
	g := &guild{
		id: id, name: spec.Name, ownerID: owner.ID, locale: cmp.Or(spec.Locale, defaultLocale),
		roles:   map[ID]Role{id: {ID: id, Name: "@everyone", Permissions: EveryonePermissions}},
		members: map[ID]Member{}, banReasons: map[ID]string{}, voice: map[ID]VoiceState{}, stages: map[ID]stage{},
		sounds: map[ID]sound{}, events: map[ID]ScheduledEvent{}, rules: map[ID]AutoModRule{}, commandPermissions: map[ID][]CommandPermission{},
		settings: GuildSettings{AFKTimeout: 300, DefaultNotifications: 1},
	}
	d.guilds[id] = g
	d.guildIDs.add(id)
	d.createChannel(g, d.withNamedIDs(Channel{Name: "general"}))
	d.join(g, owner, nil)
	d.join(g, d.bot, nil)
	return d.guildSnapshot(g), nil
}

// Guild is a guild as it is now.
func (d *Discord) Guild(id ID) (Guild, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	g := d.guilds[id]
	if g == nil {
		return Guild{}, false
	}
	return d.guildSnapshot(g), true
}

// SetOutage begins or ends a guild's outage. The bot gets GUILD_DELETE marked unavailable, then none of the guild's
// events, and at the end GUILD_CREATE with whatever has changed meanwhile.
func (d *Discord) SetOutage(guildID ID, out bool) error {
	return d.changeGuild(guildID, func(g *guild) error {
		if g.unavailable != out {
			g.unavailable = out
			d.announce(g)
		}
		return nil
	})
}

// Guilds lists all guilds in order of creation, also those that the bot has left.
func (d *Discord) Guilds() []Guild {
	d.mu.Lock()
	defer d.mu.Unlock()
	return mapped(d.guildIDs, func(id ID) Guild { return d.guildSnapshot(d.guilds[id]) })
}

func (d *Discord) guildSnapshot(g *guild) Guild {
	return Guild{
		ID: g.id, Name: g.name, OwnerID: g.ownerID, Locale: g.locale, BotRoleID: g.botRoleID,
		Channels: mapped(d.oldestFirst(g.channels), func(id ID) Channel { return d.channels[id].Channel }),
		Roles:    g.rankedRoles(), Emojis: mapped(g.emojis, func(id ID) Emoji { return d.emojis[id].Emoji }), GuildSettings: g.settings,
	}
}

func (g *guild) rankedRoles() []Role {
	return slices.SortedFunc(maps.Values(g.roles), func(a, b Role) int {
		return cmp.Or(cmp.Compare(b.Position, a.Position), cmp.Compare(a.ID, b.ID))
	})
}

// releaseChannel undoes what in its guild depends on a channel that is about to be deleted.
func (d *Discord) releaseChannel(ch *channel) {
	g := ch.guild
	for _, state := range g.connectedTo(ch.ID) {
		d.leaveVoice(g, state.UserID)
	}
	if s, live := g.stages[ch.ID]; live {
		d.closeStage(g, s)
	}
	for _, e := range inOrder(g.events) {
		if e.ChannelID == ch.ID {
			d.deleteEvent(g, e)
		}
	}
	maps.DeleteFunc(d.invites, func(_ string, i Invite) bool { return i.ChannelID == ch.ID })
	d.releaseSettings(g, ch.ID)
}

// changeGuild runs change under the lock and delivers the events that it fires.
func (d *Discord) changeGuild(id ID, change func(*guild) error) error {
	d.mu.Lock()
	defer d.unlock()
	g := d.guilds[id]
	if g == nil {
		return missing("guild", id)
	}
	return change(g)
}

func missing(what string, id ID) error { return fmt.Errorf("there is no %s with the ID %s", what, id) }
