package emulator

import "cmp"

var _ = covers(area{
	name: "Stage instances",
	routes: routes{
		"POST /stage-instances":             (*Discord).postStage,
		"GET /stage-instances/{channel}":    (*Discord).getStage,
		"PATCH /stage-instances/{channel}":  (*Discord).patchStage,
		"DELETE /stage-instances/{channel}": (*Discord).removeStage,
	},
	events: []string{"STAGE_INSTANCE_CREATE", "STAGE_INSTANCE_UPDATE", "STAGE_INSTANCE_DELETE"},
})

const (
	stageModerator = ManageChannels | MuteMembers | MoveMembers
	guildOnly      = 2 // the one privacy level left
)

var (
	errUnknownStage = &apiError{status: 404, code: 10067, message: "Unknown Stage Instance"}
	errStageOpen    = &apiError{status: 400, code: 150006, message: "The Stage is already open"}
)

// stage is a stage channel's time on air.
type stage struct {
	ID             ID     `json:"id"`
	GuildID        ID     `json:"guild_id"`
	ChannelID      ID     `json:"channel_id"`
	EventID        ID     `json:"guild_scheduled_event_id"`
	Topic          string `json:"topic"`
	Privacy        int    `json:"privacy_level"`
	Undiscoverable bool   `json:"discoverable_disabled"`
}

func (d *Discord) saveStage(c *call, g *guild, s stage) (any, error) {
	var f form
	f.text("topic", s.Topic, 1, 120)
	if among(&f, "privacy_level", s.Privacy, 1, guildOnly); len(f) > 0 {
		return nil, f.err()
	}
	event, action, before := "STAGE_INSTANCE_UPDATE", auditStageUpdate, any(g.stages[s.ChannelID])
	if s.ID == 0 {
		s.ID, event, action, before = d.newID(), "STAGE_INSTANCE_CREATE", auditStageCreate, nil
	}
	g.stages[s.ChannelID] = s
	d.guildEvent(g, IntentGuilds, event, s)
	d.audit(c, g, s.audited(action, before, s))
	if e := g.events[s.EventID]; e.Status == EventScheduled {
		e.EntityID = s.ID
		d.setEventStatus(g, e, EventActive)
	}
	return s, nil
}

func (s stage) audited(action AuditAction, before, after any) AuditEntry {
	return AuditEntry{
		Action: action, TargetID: s.ID, Changes: changes(before, after, "topic", "privacy_level"),
		Options: map[string]string{"channel_id": s.ChannelID.String()},
	}
}

func (d *Discord) closeStage(g *guild, s stage) {
	delete(g.stages, s.ChannelID)
	d.guildEvent(g, IntentGuilds, "STAGE_INSTANCE_DELETE", s)
	if e := g.events[s.EventID]; e.Status == EventActive {
		d.setEventStatus(g, e, EventCompleted)
	}
}

func (d *Discord) postStage(c *call) (any, error) {
	var body struct {
		Channel ID     `json:"channel_id"`
		Event   ID     `json:"guild_scheduled_event_id"`
		Topic   string `json:"topic"`
		Privacy *int   `json:"privacy_level"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	c.request.SetPathValue("channel", body.Channel.String())
	ch, err := d.channelFor(c, stageModerator)
	switch {
	case err != nil:
		return nil, err
	case ch.Type != ChannelStage:
		return nil, errChannelType
	case ch.guild.stages[ch.ID].ID != 0:
		return nil, errStageOpen
	case body.Event != 0 && ch.guild.events[body.Event].ChannelID != ch.ID:
		return nil, errUnknownEvent
	}
	return d.saveStage(c, ch.guild, stage{GuildID: ch.GuildID, ChannelID: ch.ID, EventID: body.Event, Topic: body.Topic, Privacy: valueOr(body.Privacy, guildOnly)})
}

func (d *Discord) stageFor(c *call, needed Permissions) (*guild, stage, error) {
	ch, err := d.channelFor(c, needed)
	switch {
	case err != nil:
		return nil, stage{}, err
	case ch.guild == nil || ch.guild.stages[ch.ID].ID == 0:
		return nil, stage{}, errUnknownStage
	}
	return ch.guild, ch.guild.stages[ch.ID], nil
}

func (d *Discord) getStage(c *call) (any, error) {
	_, s, err := d.stageFor(c, 0)
	return s, err
}

func (d *Discord) patchStage(c *call) (any, error) {
	var body struct {
		Topic   optional[string] `json:"topic"`
		Privacy optional[int]    `json:"privacy_level"`
	}
	g, s, err := d.stageFor(c, stageModerator)
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return nil, err
	}
	body.Topic.assign(&s.Topic)
	body.Privacy.assign(&s.Privacy)
	return d.saveStage(c, g, s)
}

func (d *Discord) removeStage(c *call) (any, error) {
	g, s, err := d.stageFor(c, stageModerator)
	if err == nil {
		d.closeStage(g, s)
		d.audit(c, g, s.audited(auditStageDelete, s, nil))
	}
	return nil, err
}
