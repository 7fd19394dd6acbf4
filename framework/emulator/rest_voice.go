package emulator

import (
	"cmp"
	"time"
)

var _ = covers(area{
	name: "Voice",
	routes: routes{
		"GET /guilds/{guild}/voice-states/@me":      (*Discord).getVoiceState,
		"GET /guilds/{guild}/voice-states/{user}":   (*Discord).getVoiceState,
		"PATCH /guilds/{guild}/voice-states/@me":    (*Discord).patchOwnVoiceState,
		"PATCH /guilds/{guild}/voice-states/{user}": (*Discord).patchVoiceState,
	},
	events: []string{"VOICE_STATE_UPDATE", "VOICE_SERVER_UPDATE"},
})

var (
	errUnknownVoiceState = &apiError{status: 404, code: 10065, message: "Unknown Voice State"}
	errNotInVoice        = &apiError{status: 400, code: 40032, message: "Target user is not connected to voice."}
)

func (d *Discord) voiceStateFor(c *call) (*guild, VoiceState, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, VoiceState{}, err
	}
	state, ok := g.voice[cmp.Or(c.id("user"), d.bot.ID)]
	if !ok {
		return nil, state, errUnknownVoiceState
	}
	return g, state, nil
}

func (d *Discord) getVoiceState(c *call) (any, error) {
	g, state, err := d.voiceStateFor(c)
	switch {
	case err != nil:
		return nil, err
	case state.UserID != d.bot.ID && !d.botMay(state.ChannelID, Connect):
		return nil, errMissingAccess
	}
	return g.wireVoice(state), nil
}

func (d *Discord) botMay(channel ID, needed Permissions) bool {
	return d.permissionsIn(d.channels[channel], d.bot.ID).Has(needed)
}

type stageMove struct {
	ChannelID ID    `json:"channel_id"`
	Suppress  *bool `json:"suppress"`
}

func (d *Discord) onStage(c *call, body any, move *stageMove) (*guild, VoiceState, error) {
	g, state, err := d.voiceStateFor(c)
	if err == nil {
		err = c.decode(body)
	}
	switch {
	case err != nil:
	case move.ChannelID != 0 && move.ChannelID != state.ChannelID:
		err = errUnknownVoiceState
	case d.channels[state.ChannelID].Type != ChannelStage:
		err = errChannelType
	}
	return g, state, err
}

func (d *Discord) patchOwnVoiceState(c *call) (any, error) {
	var body struct {
		stageMove
		Requested optional[time.Time] `json:"request_to_speak_timestamp"`
	}
	g, state, err := d.onStage(c, &body, &body.stageMove)
	switch {
	case err != nil:
		return nil, err
	case !valueOr(body.Suppress, true) && !d.botMay(state.ChannelID, MuteMembers),
		!body.Requested.value.IsZero() && !d.botMay(state.ChannelID, RequestToSpeak):
		return nil, errMissingPermissions
	}
	state.Suppress = valueOr(body.Suppress, state.Suppress)
	body.Requested.assign(&state.RequestedToSpeak)
	d.saveVoice(g, state)
	return nil, nil
}

func (d *Discord) patchVoiceState(c *call) (any, error) {
	var body stageMove
	g, state, err := d.onStage(c, &body, &body)
	switch {
	case err != nil:
		return nil, err
	case !d.botMay(state.ChannelID, MuteMembers):
		return nil, errMissingPermissions
	case body.Suppress == nil:
		return nil, nil
	}
	state.Suppress, state.RequestedToSpeak = *body.Suppress, time.Time{}
	if !state.Suppress && !d.users[state.UserID].Bot {
		state.RequestedToSpeak = d.Now()
	}
	d.saveVoice(g, state)
	return nil, nil
}

// voiceChanges is the part of a member's PATCH that is about voice.
type voiceChanges struct {
	Mute      *bool        `json:"mute"`
	Deaf      *bool        `json:"deaf"`
	ChannelID optional[ID] `json:"channel_id"`
}

func (d *Discord) checkVoiceChanges(g *guild, user ID, v voiceChanges) error {
	var needed Permissions
	if v.Mute != nil {
		needed |= MuteMembers
	}
	if v.Deaf != nil {
		needed |= DeafenMembers
	}
	if v.ChannelID.set {
		needed |= MoveMembers
	}
	state, connected := g.voice[user]
	to := v.ChannelID.value
	switch {
	case needed == 0:
	case !connected && !g.permissions(d.bot.ID).Has(needed), connected && !d.botMay(state.ChannelID, needed):
		return errMissingPermissions
	case !connected && (needed != MoveMembers || to != 0):
		return errNotInVoice
	case to != 0 && d.voiceChannel(g, to) == nil:
		return errUnknownChannel
	case to != 0 && !d.botMay(to, Connect|MoveMembers):
		return errMissingPermissions
	}
	return nil
}

// dragVoice moves a member to another channel, or with zero disconnects them.
func (d *Discord) dragVoice(c *call, g *guild, user, to ID) {
	switch state := g.voice[user]; {
	case state.ChannelID == to:
	case to == 0:
		d.leaveVoice(g, user)
		d.audit(c, g, AuditEntry{Action: auditMemberDisconnect, Options: map[string]string{"count": "1"}})
	default:
		d.moveVoice(g, state, d.channels[to])
		d.audit(c, g, AuditEntry{Action: auditMemberMove, Options: map[string]string{"channel_id": to.String(), "count": "1"}})
	}
}
