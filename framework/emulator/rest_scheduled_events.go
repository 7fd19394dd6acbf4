package emulator

import (
	"cmp"
	"time"
)

var _ = covers(area{
	name: "Scheduled events",
	routes: routes{
		"GET /guilds/{guild}/scheduled-events":               (*Discord).listEvents,
		"POST /guilds/{guild}/scheduled-events":              (*Discord).postEvent,
		"GET /guilds/{guild}/scheduled-events/{event}":       (*Discord).getEvent,
		"PATCH /guilds/{guild}/scheduled-events/{event}":     (*Discord).patchEvent,
		"DELETE /guilds/{guild}/scheduled-events/{event}":    (*Discord).removeEvent,
		"GET /guilds/{guild}/scheduled-events/{event}/users": (*Discord).listInterested,
	},
	events: []string{
		"GUILD_SCHEDULED_EVENT_CREATE", "GUILD_SCHEDULED_EVENT_UPDATE", "GUILD_SCHEDULED_EVENT_DELETE",
		"GUILD_SCHEDULED_EVENT_USER_ADD", "GUILD_SCHEDULED_EVENT_USER_REMOVE",
	},
})

var (
	errUnknownEvent  = &apiError{status: 404, code: 10070, message: "Unknown Guild Scheduled Event"}
	errTooManyEvents = &apiError{status: 400, code: 30038, message: "Maximum number of uncompleted guild scheduled events reached (100)"}
	errEventFinished = &apiError{status: 400, code: 180000, message: "Cannot update a finished event"}
)

func (d *Discord) listEvents(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	d.advanceEvents(g)
	return d.wireEvents(g, c.flag("with_user_count")), nil
}

func (d *Discord) eventFor(c *call) (*guild, ScheduledEvent, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, ScheduledEvent{}, err
	}
	d.advanceEvents(g)
	e, ok := g.events[c.id("event")]
	switch {
	case !ok:
		err = errUnknownEvent
	case !d.seesEvent(d.bot.ID, e):
		err = errMissingAccess
	}
	return g, e, err
}

func (d *Discord) mayAlterEvent(g *guild, e ScheduledEvent) error {
	if e.CreatorID == d.bot.ID {
		return d.mayOrganize(g, d.bot.ID, e, ManageEvents|CreateEvents)
	}
	return d.mayOrganize(g, d.bot.ID, e, ManageEvents)
}

func (d *Discord) getEvent(c *call) (any, error) {
	_, e, err := d.eventFor(c)
	return d.wireEvent(e, c.flag("with_user_count")), err
}

func (c *call) changeEvent(e *ScheduledEvent) error {
	var body struct {
		Name        optional[string]      `json:"name"`
		Description optional[string]      `json:"description"`
		Image       optional[string]      `json:"image"`
		Start       optional[time.Time]   `json:"scheduled_start_time"`
		End         optional[time.Time]   `json:"scheduled_end_time"`
		Status      optional[EventStatus] `json:"status"`
		EntityType  optional[int]         `json:"entity_type"`
		Channel     optional[ID]          `json:"channel_id"`
		Privacy     *int                  `json:"privacy_level"`
		Metadata    optional[struct {
			Location string `json:"location"`
		}] `json:"entity_metadata"`
	}
	err := c.decode(&body)
	body.Name.assign(&e.Name)
	body.Description.assign(&e.Description)
	body.Start.assign(&e.Start)
	body.End.assign(&e.End)
	body.Status.assign(&e.Status)
	body.EntityType.assign(&e.EntityType)
	body.Channel.assign(&e.ChannelID)
	if body.Metadata.set || e.EntityType != eventElsewhere {
		e.Location = body.Metadata.value.Location
	}
	var f form
	f.present(body.Privacy != nil || e.ID != 0, "privacy_level")
	among(&f, "privacy_level", valueOr(body.Privacy, guildOnly), guildOnly)
	f.assignImage("image", body.Image, &e.Image)
	return cmp.Or(err, f.err())
}

func (d *Discord) postEvent(c *call) (any, error) {
	var e ScheduledEvent
	g, err := d.guildFor(c, 0)
	if err := cmp.Or(err, c.changeEvent(&e)); err != nil {
		return nil, err
	}
	e, err = d.createEvent(g, e, d.bot.ID, c.log.Reason)
	return d.wireEvent(e, false), err
}

func (d *Discord) patchEvent(c *call) (any, error) {
	g, old, err := d.eventFor(c)
	e := old
	switch err = cmp.Or(err, c.changeEvent(&e)); {
	case err != nil:
		return nil, err
	case old.finished():
		return nil, errEventFinished
	}
	if err := cmp.Or(d.mayAlterEvent(g, old), d.mayAlterEvent(g, e), d.checkEvent(g, old, e)); err != nil {
		return nil, err
	}
	d.saveEvent(g, e, "GUILD_SCHEDULED_EVENT_UPDATE")
	d.audit(c, g, AuditEntry{Action: auditEventUpdate, TargetID: e.ID, Changes: changes(old, e, auditedEvent...)})
	return d.wireEvent(e, false), nil
}

func (d *Discord) removeEvent(c *call) (any, error) {
	g, e, err := d.eventFor(c)
	if err == nil {
		err = d.mayAlterEvent(g, e)
	}
	if err == nil {
		d.deleteEvent(g, e)
		d.audit(c, g, AuditEntry{Action: auditEventDelete, TargetID: e.ID, Changes: changes(e, nil, auditedEvent...)})
	}
	return nil, err
}

func (d *Discord) listInterested(c *call) (any, error) {
	g, e, err := d.eventFor(c)
	p, pageErr := c.page(100, 100)
	if err := cmp.Or(err, pageErr); err != nil {
		return nil, err
	}
	withMember := c.flag("with_member")
	return mapped(p.of(e.Interested), func(user ID) object {
		out := object{"guild_scheduled_event_id": e.ID, "user_id": user, "user": d.users[user].wire(), "response": 1}
		if member, ok := g.members[user]; ok && withMember {
			out["member"] = member.wire()
		}
		return out
	}), nil
}
