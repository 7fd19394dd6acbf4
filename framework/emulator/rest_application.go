package emulator

import (
	"cmp"
	"regexp"
)

var _ = covers(area{
	name: "Application and users",
	routes: routes{
		"GET /applications/@me":                                     (*Discord).getApplication,
		"PATCH /applications/@me":                                   (*Discord).patchApplication,
		"GET /oauth2/applications/@me":                              (*Discord).getApplication,
		"GET /applications/{application}/role-connections/metadata": (*Discord).getLinkedRoles,
		"PUT /applications/{application}/role-connections/metadata": (*Discord).putLinkedRoles,
		"GET /users/@me":                                            (*Discord).getSelf,
		"PATCH /users/@me":                                          (*Discord).patchSelf,
		"GET /users/{user}":                                         (*Discord).getUser,
		"POST /users/@me/channels":                                  (*Discord).postDM,
	},
	events: []string{"USER_UPDATE"},
})

func (d *Discord) ownApplication(c *call) error {
	if c.id("application") != d.bot.ID {
		return errMissingAccess
	}
	return nil
}

func (d *Discord) getApplication(*call) (any, error) { return d.wireApplication(), nil }

type applicationBody struct {
	Description optional[string]   `json:"description"`
	Icon        optional[string]   `json:"icon"`
	Tags        optional[[]string] `json:"tags"`
}

// An empty field can take away the interactions endpoint, a privileged intent or user installs.
func (applicationBody) exacting() {}

func (d *Discord) patchApplication(c *call) (any, error) {
	var body applicationBody
	err := c.decode(&body)
	var f form
	next := d.app
	body.Description.assign(&next.Description)
	body.Tags.assign(&next.Tags)
	f.assignImage("icon", body.Icon, &next.Icon)
	f.text("description", next.Description, 0, 400)
	f.count("tags", len(next.Tags), 0, 5)
	for i, tag := range next.Tags {
		f.text(index("tags", i), tag, 1, 20)
	}
	if err := cmp.Or(err, f.err()); err != nil {
		return nil, err
	}
	d.app = next
	return d.wireApplication(), nil
}

// linkedRoleField is a fact about users that a guild's linked roles can ask for.
type linkedRoleField struct {
	Type                     int               `json:"type"`
	Key                      string            `json:"key"`
	Name                     string            `json:"name"`
	NameLocalizations        map[string]string `json:"name_localizations,omitempty"`
	Description              string            `json:"description"`
	DescriptionLocalizations map[string]string `json:"description_localizations,omitempty"`
}

var linkedRoleKey = regexp.MustCompile(`^[a-z0-9_]{1,50}$`)

func (d *Discord) getLinkedRoles(c *call) (any, error) {
	return orEmpty(d.app.LinkedRoleFields), d.ownApplication(c)
}

func (d *Discord) putLinkedRoles(c *call) (any, error) {
	var fields []linkedRoleField
	err := c.decode(&fields)
	k := commandCheck{form: new(form)}
	k.count("", len(fields), 0, 5)
	for i, field := range fields {
		path := index("", i)
		k.number(path+".type", field.Type, 1, 8)
		k.require(linkedRoleKey.MatchString(field.Key), path+".key", "STRING_TYPE_REGEX", "String value did not match validation regex.")
		k.localized(path+".name", field.Name, field.NameLocalizations, 100)
		k.localized(path+".description", field.Description, field.DescriptionLocalizations, 200)
	}
	if err := cmp.Or(d.ownApplication(c), err, k.err()); err != nil {
		return nil, err
	}
	d.app.LinkedRoleFields = fields
	return orEmpty(fields), nil
}

func (d *Discord) patchSelf(c *call) (any, error) {
	var body struct {
		Username optional[string] `json:"username"`
		Avatar   optional[string] `json:"avatar"`
	}
	err := c.decode(&body)
	var f form
	next := d.bot
	if body.Username.assign(&next.Username); next.Username != d.bot.Username {
		f.text("username", next.Username, 2, 32)
	}
	f.assignImage("avatar", body.Avatar, &next.Avatar)
	if err := cmp.Or(err, f.err()); err != nil {
		return nil, err
	}
	// The ID is read without the lock, so it is not written.
	d.bot.Username, d.bot.Avatar, d.users[next.ID] = next.Username, next.Avatar, next
	d.dispatchRaw(0, "USER_UPDATE", encode(d.wireSelf()))
	for _, id := range d.botGuilds {
		g := d.guilds[id]
		member := g.members[next.ID]
		member.User = next
		d.updateMember(g, member)
	}
	return d.wireSelf(), nil
}

func (d *Discord) getSelf(*call) (any, error) { return d.wireSelf(), nil }

func (d *Discord) getUser(c *call) (any, error) {
	user, ok := d.users[c.id("user")]
	if !ok {
		return nil, errUnknownUser
	}
	return user.wire(), nil
}

func (d *Discord) postDM(c *call) (any, error) {
	var body struct {
		Recipient ID `json:"recipient_id"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if _, ok := d.users[body.Recipient]; !ok {
		return nil, errUnknownUser
	}
	return d.wireChannel(d.openDM(body.Recipient)), nil
}
