package emulator

import (
	"cmp"
	"fmt"
	"slices"
)

var _ = covers(area{name: "Gateway", events: []string{"PRESENCE_UPDATE"}})

// Presence is the status that Discord shows beside a name.
type Presence struct {
	// Status is "online", "idle", "dnd", "invisible" or "offline".
	Status     string     `json:"status"`
	Activities []Activity `json:"activities"`
}

// Activity is what someone is doing.
type Activity struct {
	// Type is 0 playing, 1 streaming, 2 listening, 3 watching, 4 a custom status (in State) or 5 competing.
	Type  int    `json:"type"`
	Name  string `json:"name"`
	State string `json:"state,omitempty"`
	URL   string `json:"url,omitempty"`
}

// Presence is the status that the bot set last, on identifying or since. It lasts as long as the session,
// over a resume too; with no session the bot is offline.
func (d *Discord) Presence() Presence {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.botPresence(func(*receiver) bool { return true })
}

// SetPresence sets the user's status in all their guilds. Users are offline until then.
func (c Client) SetPresence(p Presence) error {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	if _, ok := d.users[c.UserID]; !ok {
		return missing("user", c.UserID)
	}
	if err := p.check(); err != nil {
		return err
	}
	p.Activities = slices.Clone(p.Activities)
	d.presences[c.UserID] = p
	d.presenceChanged(c.UserID, d.botGuilds)
	return nil
}

// sentPresence is a presence as a bot sends it. On identifying, discord.py still uses the field of API v6.
type sentPresence struct {
	Presence
	Game *Activity `json:"game"`
}

func (p *sentPresence) check() error {
	if p.Game != nil && p.Game.Name != "" && len(p.Activities) == 0 {
		p.Activities = []Activity{*p.Game}
	}
	return p.Presence.check()
}

// check also fills in the default status, which several libraries leave empty.
func (p *Presence) check() error {
	p.Status = cmp.Or(p.Status, "online")
	if !slices.Contains([]string{"online", "idle", "dnd", "invisible", "offline"}, p.Status) {
		return fmt.Errorf("%q is no status", p.Status)
	}
	for _, a := range p.Activities {
		if a.Type < 0 || a.Type > 5 {
			return fmt.Errorf("%d is no type of activity", a.Type)
		}
	}
	return nil
}

func (p Presence) visible() bool { return p.Status != "offline" && p.Status != "invisible" }

func (d *Discord) botPresence(among func(*receiver) bool) Presence {
	newest := &receiver{presence: Presence{Status: "offline"}, presenceOrder: -1}
	for r := range d.receivers {
		if among(r) && !r.abandoned(d.Now()) && r.presenceOrder > newest.presenceOrder {
			newest = r
		}
	}
	return newest.presence
}

func (d *Discord) setBotPresence(r *receiver, p Presence) {
	d.presenceUpdates++
	r.presence, r.presenceOrder = p, d.presenceUpdates
}

func (d *Discord) presenceIn(g *guild, user ID) Presence {
	if user == d.bot.ID {
		return d.botPresence(func(r *receiver) bool { return r.covers(g.id) })
	}
	if p, ok := d.presences[user]; ok {
		return p
	}
	return Presence{Status: "offline"}
}

func (d *Discord) presenceChanged(user ID, guilds idSet) {
	for _, id := range guilds {
		if g := d.guilds[id]; g.memberIDs.has(user) {
			d.dispatch(event{"PRESENCE_UPDATE", id, IntentPresences, func(Intents) []byte { return encode(d.wirePresence(g, user)) }})
		}
	}
	d.changed(Change{Kind: PresenceChanged, ID: user})
}

// online is those of users whom others see as online.
func (d *Discord) online(g *guild, users idSet) idSet {
	return without(users, func(user ID) bool { return !d.presenceIn(g, user).visible() })
}

func (d *Discord) wirePresences(g *guild, users idSet) []object {
	return mapped(d.online(g, users), func(user ID) object { return d.wirePresence(g, user) })
}

func (d *Discord) wirePresence(g *guild, user ID) object {
	p, clients := d.presenceIn(g, user), object{}
	if p.visible() {
		clients["web"] = p.Status
	} else {
		p = Presence{Status: "offline"}
	}
	type wireActivity struct {
		Activity
		CreatedAt int64 `json:"created_at"`
	}
	return object{
		"guild_id": g.id, "user": object{"id": user}, "status": p.Status, "client_status": clients,
		"activities": mapped(p.Activities, func(a Activity) wireActivity { return wireActivity{a, d.Now().UnixMilli()} }),
	}
}
