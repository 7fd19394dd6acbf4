package emulator

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

var _ = covers(area{
	name: "Bans and pruning",
	routes: routes{
		"GET /guilds/{guild}/bans":           (*Discord).listBans,
		"GET /guilds/{guild}/bans/{user}":    (*Discord).getBan,
		RouteBan:                             (*Discord).putBan,
		"DELETE /guilds/{guild}/bans/{user}": (*Discord).deleteBan,
		"POST /guilds/{guild}/bulk-ban":      (*Discord).bulkBan,
		"GET /guilds/{guild}/prune":          (*Discord).countPrune,
		"POST /guilds/{guild}/prune":         (*Discord).prune,
	},
	events: []string{"GUILD_BAN_ADD", "GUILD_BAN_REMOVE"},
})

var errNobodyBanned = &apiError{status: 400, code: 500000, message: "Failed to ban users"}

func (d *Discord) wireBan(g *guild, user ID) object {
	return object{"user": d.users[user].wire(), "reason": orNull(g.banReasons[user])}
}

func (d *Discord) listBans(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	if err != nil {
		return nil, err
	}
	p, err := c.page(1000, 1000)
	if err != nil {
		return nil, err
	}
	return mapped(p.of(g.banned), func(user ID) object { return d.wireBan(g, user) }), nil
}

func (d *Discord) getBan(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	switch {
	case err != nil:
		return nil, err
	case !g.banned.has(c.id("user")):
		return nil, errUnknownBan
	}
	return d.wireBan(g, c.id("user")), nil
}

func (d *Discord) deleteBan(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	if err != nil {
		return nil, err
	}
	user := c.id("user")
	if err := d.unban(g, user); err != nil {
		return nil, err
	}
	d.audit(c, g, AuditEntry{Action: auditUnban, TargetID: user})
	return nil, nil
}

type banBody struct {
	Seconds int `json:"delete_message_seconds"`
	Days    int `json:"delete_message_days"`
}

func (b banBody) check(f *form) {
	f.number("delete_message_seconds", b.Seconds, 0, 7*24*60*60)
	f.number("delete_message_days", b.Days, 0, 7)
}

func (d *Discord) botBan(c *call, g *guild, user ID, body banBody) error {
	if _, known := d.users[user]; !known {
		return errUnknownUser
	}
	if g.memberIDs.has(user) && !g.outranks(d.bot.ID, user) {
		return errMissingPermissions
	}
	d.ban(g, user, d.bot.ID, c.log.Reason)
	if span := max(body.Seconds, body.Days*24*60*60); span > 0 {
		for _, channel := range g.channels {
			recent := d.messagesSince(channel, d.Now().Add(-time.Duration(span)*time.Second))
			d.deleteMessages(without(recent, func(m *message) bool { return m.Author.ID != user })...)
		}
	}
	return nil
}

func (d *Discord) messagesSince(channel ID, since time.Time) (found []*message) {
	for _, id := range slices.Backward(d.channels[channel].public) {
		if id.Time().Before(since) {
			break
		}
		found = append(found, d.messages[id])
	}
	return found
}

func (d *Discord) putBan(c *call) (any, error) {
	var body banBody
	g, err := d.guildWithBody(c, BanMembers, &body)
	if err != nil {
		return nil, err
	}
	// discord.py and discordgo put these in the query.
	var f form
	body.Seconds = c.queryInt(&f, "delete_message_seconds", body.Seconds)
	body.Days = c.queryInt(&f, "delete_message_days", body.Days)
	if body.check(&f); len(f) > 0 {
		return nil, f.err()
	}
	return nil, d.botBan(c, g, c.id("user"), body)
}

func (c *call) queryInt(f *form, name string, absent int) int {
	if c.query(name) == "" {
		return absent
	}
	n, err := strconv.Atoi(c.query(name))
	f.require(err == nil, name, "NUMBER_TYPE_COERCE", "Value is not int.")
	return n
}

// queryIDs reads a list that is separated by commas, or given as a repeated parameter.
func (c *call) queryIDs(f *form, name string) []ID {
	c.query(name)
	return f.ids(name, strings.Join(c.request.URL.Query()[name], ","))
}

func (f *form) ids(path, list string) (ids []ID) {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		id, err := ParseID(text)
		f.require(err == nil, path, "NUMBER_TYPE_COERCE", "Value is not snowflake.")
		ids = append(ids, id)
	}
	return ids
}

func (d *Discord) bulkBan(c *call) (any, error) {
	var body struct {
		banBody
		Users []ID `json:"user_ids"`
	}
	g, err := d.guildWithBody(c, BanMembers|ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	var f form
	f.count("user_ids", len(body.Users), 1, 200)
	if body.check(&f); len(f) > 0 {
		return nil, f.err()
	}
	banned, failed := []ID{}, []ID{}
	for _, user := range sortedSet(body.Users) {
		if !g.banned.has(user) && d.botBan(c, g, user, body.banBody) == nil {
			banned = append(banned, user)
		} else {
			failed = append(failed, user)
		}
	}
	if len(banned) == 0 {
		return nil, errNobodyBanned
	}
	return object{"banned_users": banned, "failed_users": failed}, nil
}

// idle is who a prune removes: those with no role beyond roles who are offline, out of voice,
// and have neither joined nor written for so many days.
func (d *Discord) idle(f *form, g *guild, days int, roles []ID) idSet {
	f.number("days", days, 1, 30)
	since, wrote := d.Now().AddDate(0, 0, -days), map[ID]bool{}
	for _, channel := range g.channels {
		for _, m := range d.messagesSince(channel, since) {
			wrote[m.Author.ID] = true
		}
	}
	return without(g.memberIDs, func(id ID) bool {
		m := g.members[id]
		return wrote[id] || m.JoinedAt.After(since) || m.User.Bot || g.voice[id].ChannelID != 0 || d.presenceIn(g, id).Status != "offline" ||
			!g.outranks(d.bot.ID, id) || slices.ContainsFunc(m.Roles, func(role ID) bool { return !slices.Contains(roles, role) })
	})
}

func (d *Discord) countPrune(c *call) (any, error) {
	g, err := d.guildFor(c, KickMembers|ManageGuild)
	if err != nil {
		return nil, err
	}
	var f form
	idle := d.idle(&f, g, c.queryInt(&f, "days", 7), c.queryIDs(&f, "include_roles"))
	return object{"pruned": len(idle)}, f.err()
}

func (d *Discord) prune(c *call) (any, error) {
	var body struct {
		Days    *int      `json:"days"`
		Compute any       `json:"compute_prune_count"` // discord.py sends a word
		Roles   oneOrMore `json:"include_roles"`
	}
	g, err := d.guildWithBody(c, KickMembers|ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	var f form
	days := valueOr(body.Days, 7)
	idle := d.idle(&f, g, days, body.Roles)
	if len(f) > 0 {
		return nil, f.err()
	}
	for _, user := range idle {
		d.leave(g, user)
	}
	d.audit(c, g, AuditEntry{Action: auditPrune, Options: map[string]string{"delete_member_days": strconv.Itoa(days), "members_removed": strconv.Itoa(len(idle))}})
	if body.Compute == false || body.Compute == "false" {
		return object{"pruned": nil}, nil
	}
	return object{"pruned": len(idle)}, nil
}
