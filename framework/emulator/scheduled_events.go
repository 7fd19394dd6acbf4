package emulator

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// EventStatus is how far a [ScheduledEvent] has come.
type EventStatus int

// The stages of an event.
const (
	EventScheduled EventStatus = iota + 1
	EventActive
	EventCompleted
	EventCanceled
)

// Where an event takes place.
const (
	eventOnStage = iota + 1
	eventInVoice
	eventElsewhere
)

// ScheduledEvent is an entry in a guild's calendar. It has either a ChannelID or a Location.
type ScheduledEvent struct {
	ID          ID          `json:"id"`
	GuildID     ID          `json:"guild_id"`
	CreatorID   ID          `json:"creator_id"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Image       string      `json:"image,omitempty"` // its hash
	Start       time.Time   `json:"scheduled_start_time"`
	End         time.Time   `json:"scheduled_end_time,omitzero"`
	Status      EventStatus `json:"status"`
	EntityType  int         `json:"entity_type"`
	EntityID    ID          `json:"entity_id"`
	ChannelID   ID          `json:"channel_id"`
	Location    string      `json:"location,omitempty"`
	// Interested are the members who have subscribed, by ID.
	Interested []ID `json:"interested,omitempty"`
}

// ScheduledEvents lists a guild's events, the finished ones too, oldest first.
func (d *Discord) ScheduledEvents(guildID ID) []ScheduledEvent {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		return inOrder(g.events)
	}
	return nil
}

// ScheduleEvent creates an event from the Name, Description, Start, End, and ChannelID or Location of spec.
// One with a Location starts and ends by itself as [Discord.Skip] passes its times.
func (c Client) ScheduleEvent(spec ScheduledEvent) (created ScheduledEvent, err error) {
	e := ScheduledEvent{
		Name: spec.Name, Description: spec.Description, Start: spec.Start, End: spec.End,
		ChannelID: spec.ChannelID, Location: spec.Location, EntityType: eventElsewhere,
	}
	err = c.asMember(func(g *guild, _ Member) error {
		if ch := c.d.voiceChannel(g, e.ChannelID); ch != nil && ch.Type == ChannelStage {
			e.EntityType = eventOnStage
		} else if e.ChannelID != 0 {
			e.EntityType = eventInVoice
		}
		created, err = c.d.createEvent(g, e, c.UserID, "")
		return err
	})
	return created, err
}

// SetInterested subscribes the user to a scheduled event, or takes that back.
func (c Client) SetInterested(eventID ID, interested bool) error {
	return c.asMember(func(g *guild, member Member) error {
		e, ok := g.events[eventID]
		if !ok || e.finished() || !c.d.seesEvent(c.UserID, e) {
			return fmt.Errorf("%s sees no event %s", member.User.Username, eventID)
		}
		users, name := idSet(slices.Clone(e.Interested)), "GUILD_SCHEDULED_EVENT_USER_ADD"
		if users.has(c.UserID) == interested {
			return nil
		}
		if users.add(c.UserID); !interested {
			users.remove(c.UserID)
			name = "GUILD_SCHEDULED_EVENT_USER_REMOVE"
		}
		e.Interested = users
		g.events[e.ID] = e
		c.d.calendarEvent(g, e, name, object{"guild_id": g.id, "guild_scheduled_event_id": e.ID, "user_id": c.UserID})
		return nil
	})
}

func (e ScheduledEvent) finished() bool { return e.Status >= EventCompleted }

func (d *Discord) seesEvent(user ID, e ScheduledEvent) bool {
	return e.ChannelID == 0 || d.permissionsIn(d.channels[e.ChannelID], user) != 0
}

// upcoming is what the bot sees of a guild's calendar.
func (d *Discord) upcoming(g *guild) []ScheduledEvent {
	return without(inOrder(g.events), func(e ScheduledEvent) bool { return e.finished() || !d.seesEvent(d.bot.ID, e) })
}

// mayOrganize checks the permissions that an event's place asks for, and one of either.
func (d *Discord) mayOrganize(g *guild, user ID, e ScheduledEvent, either Permissions) error {
	held, needed := g.permissions(user), Permissions(0)
	if ch := d.voiceChannel(g, e.ChannelID); ch != nil {
		held, needed = d.permissionsIn(ch, user), Connect
		if ch.Type == ChannelStage {
			needed = stageModerator
		}
	}
	if !held.Has(needed) || held&either == 0 {
		return errMissingPermissions
	}
	return nil
}

func (d *Discord) checkEvent(g *guild, old, e ScheduledEvent) error {
	var f form
	f.text("name", e.Name, 1, 100)
	f.text("description", e.Description, 0, 1000)
	f.require(e.Start.Equal(old.Start) && old.ID != 0 || e.Start.After(d.Now()), "scheduled_start_time", "GUILD_SCHEDULED_EVENT_SCHEDULE_PAST", "Cannot schedule event in the past.")
	f.require(e.End.IsZero() || e.End.After(e.Start), "scheduled_end_time", "GUILD_SCHEDULED_EVENT_END_BEFORE_START", "The end must follow the start.")
	f.number("entity_type", e.EntityType, eventOnStage, eventElsewhere)
	if e.EntityType == eventElsewhere {
		f.text("entity_metadata.location", e.Location, 1, 100)
		f.present(!e.End.IsZero(), "scheduled_end_time")
		f.require(e.ChannelID == 0, "channel_id", "GUILD_SCHEDULED_EVENT_CHANNEL_FORBIDDEN", "An external event has no channel.")
	} else {
		ch := d.voiceChannel(g, e.ChannelID)
		f.require(ch != nil && (ch.Type == ChannelStage) == (e.EntityType == eventOnStage), "channel_id", "GUILD_SCHEDULED_EVENT_INVALID_CHANNEL_TYPE", "No channel of the right type in this guild.")
		f.require(e.Location == "", "entity_metadata", "GUILD_SCHEDULED_EVENT_ENTITY_METADATA_UNSUPPORTED", "Only an external event has a location.")
	}
	next := map[EventStatus][]EventStatus{EventScheduled: {EventActive, EventCanceled}, EventActive: {EventCompleted}}[old.Status]
	f.require(old.ID == 0 || e.Status == old.Status || slices.Contains(next, e.Status), "status", "GUILD_SCHEDULED_EVENT_INVALID_STATUS", "The event cannot go to this status.")
	return f.err()
}

var auditedEvent = []string{"name", "description", "status", "entity_type", "channel_id", "location"}

func (d *Discord) createEvent(g *guild, e ScheduledEvent, by ID, reason string) (ScheduledEvent, error) {
	if err := cmp.Or(d.mayOrganize(g, by, e, CreateEvents), d.checkEvent(g, ScheduledEvent{}, e)); err != nil {
		return e, err
	}
	if len(without(inOrder(g.events), ScheduledEvent.finished)) >= 100 {
		return e, errTooManyEvents
	}
	e.ID, e.GuildID, e.CreatorID, e.Status = d.newID(), g.id, by, EventScheduled
	d.saveEvent(g, e, "GUILD_SCHEDULED_EVENT_CREATE")
	d.auditAs(by, g, AuditEntry{Action: auditEventCreate, TargetID: e.ID, Reason: reason, Changes: changes(nil, e, auditedEvent...)})
	return e, nil
}

func (d *Discord) saveEvent(g *guild, e ScheduledEvent, name string) {
	g.events[e.ID] = e
	d.calendarEvent(g, e, name, d.wireEvent(e, false))
}

func (d *Discord) setEventStatus(g *guild, e ScheduledEvent, status EventStatus) {
	e.Status = status
	d.saveEvent(g, e, "GUILD_SCHEDULED_EVENT_UPDATE")
}

func (d *Discord) deleteEvent(g *guild, e ScheduledEvent) {
	delete(g.events, e.ID)
	d.calendarEvent(g, e, "GUILD_SCHEDULED_EVENT_DELETE", d.wireEvent(e, false))
}

func (d *Discord) calendarEvent(g *guild, e ScheduledEvent, name string, payload object) {
	if d.seesEvent(d.bot.ID, e) {
		d.guildEvent(g, IntentScheduledEvents, name, payload)
	}
}

// advanceEvents starts and ends the external events whose time has come.
func (d *Discord) advanceEvents(g *guild) {
	for _, e := range inOrder(g.events) {
		if e.EntityType != eventElsewhere || e.finished() {
			continue
		}
		if e.Status == EventScheduled && !d.Now().Before(e.Start) {
			d.setEventStatus(g, e, EventActive)
		}
		if !d.Now().Before(e.End) {
			d.setEventStatus(g, e, EventCompleted)
		}
	}
}

func (d *Discord) wireEvent(e ScheduledEvent, count bool) object {
	out := object{
		"id": e.ID, "guild_id": e.GuildID, "channel_id": e.ChannelID, "creator_id": e.CreatorID, "creator": d.users[e.CreatorID].wire(),
		"name": e.Name, "description": orNull(e.Description), "image": orNull(e.Image), "status": e.Status, "privacy_level": guildOnly,
		"scheduled_start_time": timestamp(e.Start), "scheduled_end_time": timestamp(e.End), "recurrence_rule": nil,
		"entity_type": e.EntityType, "entity_id": e.EntityID, "entity_metadata": nil, "guild_scheduled_event_exceptions": []object{},
	}
	if e.EntityType == eventElsewhere {
		out["entity_metadata"] = object{"location": e.Location}
	}
	if count {
		out["user_count"] = len(e.Interested)
	}
	return out
}

func (d *Discord) wireEvents(g *guild, count bool) []object {
	return mapped(d.upcoming(g), func(e ScheduledEvent) object { return d.wireEvent(e, count) })
}
