package emulator

import (
	"regexp"
	"slices"
	"strings"
)

type allowedMentions struct {
	Parse       []string `json:"parse"`
	Users       []ID     `json:"users"`
	Roles       []ID     `json:"roles"`
	RepliedUser bool     `json:"replied_user"`
}

func (a *allowedMentions) check(f *form) {
	if a == nil {
		return
	}
	for _, kind := range a.Parse {
		f.require(kind == "users" || kind == "roles" || kind == "everyone", "allowed_mentions.parse", "ENUM_TYPE_COERCE", "Value is not a valid enum value.")
	}
	for kind, ids := range map[string][]ID{"users": a.Users, "roles": a.Roles} {
		f.count("allowed_mentions."+kind, len(ids), 0, 100)
		f.require(len(ids) == 0 || !slices.Contains(a.Parse, kind), "allowed_mentions",
			"MESSAGE_ALLOWED_MENTIONS_PARSE_EXCLUSIVE", "parse:[\""+kind+"\"] and "+kind+": [ids...] are mutually exclusive.")
	}
}

var mention = regexp.MustCompile(`<@([!&]?)(\d+)>`)

// ping works out whom a message pings. Nothing of an earlier allowed_mentions carries over.
func (d *Discord) ping(m *message, allowed *allowedMentions) {
	switch {
	case allowed != nil:
	case m.Origin != nil || m.WebhookID != 0:
		allowed = &allowedMentions{Parse: []string{"users"}}
	default:
		allowed = &allowedMentions{Parse: []string{"users", "roles", "everyone"}, RepliedUser: true}
	}
	text, g := m.Text(), m.channel.guild
	loud := g != nil && d.authorPermissions(m.channel, m.Author.ID).Has(MentionEveryone)
	var users, roles []ID
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		id, _ := ParseID(match[2]) // too large names nothing
		if match[1] != "&" {
			if _, ok := d.users[id]; ok && (slices.Contains(allowed.Parse, "users") || slices.Contains(allowed.Users, id)) {
				users = append(users, id)
			}
		} else if g != nil && (slices.Contains(allowed.Parse, "roles") || slices.Contains(allowed.Roles, id)) {
			if role, ok := g.roles[id]; ok && (role.Mentionable || loud) {
				roles = append(roles, id)
			}
		}
	}
	if replied := d.messages[m.ReplyTo]; replied != nil && replied.WebhookID == 0 && allowed.RepliedUser {
		users = append(users, replied.Author.ID)
	}
	m.Mentions = mapped(sortedSet(users), func(id ID) User { return d.users[id] })
	m.MentionRoles = sortedSet(roles)
	m.MentionEveryone = loud && slices.Contains(allowed.Parse, "everyone") &&
		(strings.Contains(text, "@everyone") || strings.Contains(text, "@here"))
}

func (d *Discord) notify(m *message) {
	for _, user := range m.Mentions {
		if d.sees(user.ID, m) {
			m.Notified.Users = append(m.Notified.Users, user.ID)
		}
	}
	if !m.Private() {
		m.Notified.Roles, m.Notified.Everyone = append([]ID(nil), m.MentionRoles...), m.MentionEveryone
	}
}
