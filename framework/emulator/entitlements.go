package emulator

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

var _ = covers(area{
	name: "Entitlements",
	routes: routes{
		"GET /applications/{application}/entitlements":                        (*Discord).listEntitlements,
		"POST /applications/{application}/entitlements":                       (*Discord).postEntitlement,
		"GET /applications/{application}/entitlements/{entitlement}":          (*Discord).getEntitlement,
		"DELETE /applications/{application}/entitlements/{entitlement}":       (*Discord).removeEntitlement,
		"POST /applications/{application}/entitlements/{entitlement}/consume": (*Discord).consumeEntitlement,
	},
	events: []string{"ENTITLEMENT_CREATE", "ENTITLEMENT_UPDATE", "ENTITLEMENT_DELETE"},
})

var (
	errUnknownEntitlement = &apiError{status: 404, code: 10029, message: "Unknown Entitlement"}
	errAlreadyEntitled    = &apiError{status: 400, code: 40074, message: "An entitlement has already been granted for this resource"}
)

// Entitlement is a purchase of something that the application sells. Any ID will do for a SKU.
type Entitlement struct {
	ID     ID `json:"id"`
	SKU    ID `json:"sku_id"`
	UserID ID `json:"user_id"`
	// GuildID is set if the user bought it for a guild.
	GuildID  ID        `json:"guild_id,omitempty"`
	EndsAt   time.Time `json:"ends_at,omitzero"`
	Consumed bool      `json:"consumed,omitempty"`
	Deleted  bool      `json:"deleted,omitempty"`
}

// AddEntitlement records a purchase and returns it with its ID. Interactions carry it while it lasts.
func (d *Discord) AddEntitlement(e Entitlement) (Entitlement, error) {
	d.mu.Lock()
	defer d.unlock()
	if e.SKU == 0 {
		return e, errors.New("an entitlement needs a SKU")
	}
	return d.entitle(e)
}

func (d *Discord) entitle(e Entitlement) (Entitlement, error) {
	same := func(other Entitlement) bool { return other.SKU == e.SKU && other.GuildID == e.GuildID }
	switch _, known := d.users[e.UserID]; {
	case !known:
		return e, errUnknownUser
	case e.GuildID != 0 && d.guilds[e.GuildID] == nil:
		return e, errUnknownGuild
	case slices.ContainsFunc(d.entitlementsOf(e.UserID, e.GuildID), same):
		return e, errAlreadyEntitled
	}
	e.ID = d.newID()
	d.saveEntitlement(e, "ENTITLEMENT_CREATE")
	return e, nil
}

func (d *Discord) saveEntitlement(e Entitlement, name string) {
	d.entitlements[e.ID] = e
	d.dispatch(event{name, 0, 0, func(Intents) []byte { return encode(d.wireEntitlement(e)) }})
}

func (e Entitlement) ended(now time.Time) bool { return !e.EndsAt.IsZero() && !now.Before(e.EndsAt) }

// entitlementsOf is what a user's interactions in a guild carry.
func (d *Discord) entitlementsOf(user, guild ID) []Entitlement {
	return without(inOrder(d.entitlements), func(e Entitlement) bool {
		return e.Deleted || e.Consumed || e.ended(d.Now()) || e.GuildID == 0 && e.UserID != user || e.GuildID != 0 && e.GuildID != guild
	})
}

func (d *Discord) wireEntitlement(e Entitlement) object {
	out := object{
		"id": e.ID, "sku_id": e.SKU, "application_id": d.bot.ID, "user_id": e.UserID, "type": 8, "deleted": e.Deleted,
		"consumed": e.Consumed, "starts_at": timestamp(e.ID.Time()), "ends_at": timestamp(e.EndsAt),
	}
	if e.GuildID != 0 {
		out["guild_id"] = e.GuildID
	}
	return out
}

func (d *Discord) listEntitlements(c *call) (any, error) {
	var f form
	users, guilds, skus := c.queryIDs(&f, "user_id"), c.queryIDs(&f, "guild_id"), c.queryIDs(&f, "sku_ids")
	noEnded, noDeleted := c.flag("exclude_ended"), c.query("exclude_deleted") == "" || c.flag("exclude_deleted")
	p, err := c.page(100, 100)
	passes := func(filter []ID, id ID) bool { return filter == nil || slices.Contains(filter, id) }
	var ids idSet
	for _, e := range inOrder(d.entitlements) {
		excluded := noEnded && e.ended(d.Now()) || noDeleted && e.Deleted
		if !excluded && passes(users, e.UserID) && passes(guilds, e.GuildID) && passes(skus, e.SKU) {
			ids = append(ids, e.ID)
		}
	}
	return mapped(p.of(ids), func(id ID) object { return d.wireEntitlement(d.entitlements[id]) }), cmp.Or(d.ownApplication(c), err, f.err())
}

func (d *Discord) postEntitlement(c *call) (any, error) {
	const forGuild, forUser = 1, 2
	var body struct {
		SKU   ID  `json:"sku_id"`
		Owner ID  `json:"owner_id"`
		Kind  int `json:"owner_type"`
	}
	err := c.decode(&body)
	var f form
	f.present(body.SKU != 0, "sku_id")
	f.present(body.Owner != 0, "owner_id")
	among(&f, "owner_type", body.Kind, forGuild, forUser)
	if err := cmp.Or(d.ownApplication(c), err, f.err()); err != nil {
		return nil, err
	}
	e := Entitlement{SKU: body.SKU, UserID: body.Owner}
	if body.Kind == forGuild {
		e.UserID, e.GuildID = d.owner.ID, body.Owner
	}
	e, err = d.entitle(e)
	return d.wireEntitlement(e), err
}

func (d *Discord) entitlementFor(c *call) (Entitlement, error) {
	e, ok := d.entitlements[c.id("entitlement")]
	if !ok || e.Deleted {
		return e, errUnknownEntitlement
	}
	return e, d.ownApplication(c)
}

func (d *Discord) getEntitlement(c *call) (any, error) {
	e, err := d.entitlementFor(c)
	return d.wireEntitlement(e), err
}

func (d *Discord) removeEntitlement(c *call) (any, error) {
	e, err := d.entitlementFor(c)
	if err == nil {
		e.Deleted = true
		d.saveEntitlement(e, "ENTITLEMENT_DELETE")
	}
	return nil, err
}

func (d *Discord) consumeEntitlement(c *call) (any, error) {
	e, err := d.entitlementFor(c)
	if err == nil && !e.Consumed {
		e.Consumed = true
		d.saveEntitlement(e, "ENTITLEMENT_UPDATE")
	}
	return nil, err
}
