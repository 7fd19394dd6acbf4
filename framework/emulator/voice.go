package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// VoiceState is a member's place in a voice or stage channel. There is no audio.
// What a moderator imposes is in [Member.Mute] and [Member.Deaf].
type VoiceState struct {
	UserID    ID     `json:"user_id"`
	ChannelID ID     `json:"channel_id"`
	SessionID string `json:"session_id"`
	SelfMute  bool   `json:"self_mute"`
	SelfDeaf  bool   `json:"self_deaf"`
	// Suppress is set for a stage's audience.
	Suppress         bool      `json:"suppress"`
	RequestedToSpeak time.Time `json:"request_to_speak_timestamp,omitzero"`
}

// VoiceStates lists who is in a guild's voice and stage channels, by user ID.
func (d *Discord) VoiceStates(guildID ID) []VoiceState {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		return g.voiceStates()
	}
	return nil
}

// JoinVoice connects the user to a voice or stage channel, or moves them there.
func (c Client) JoinVoice(channelID ID) error {
	return c.asMember(func(g *guild, member Member) error {
		ch := c.d.voiceChannel(g, channelID)
		if ch == nil {
			return missing("voice channel in this guild", channelID)
		}
		if err := cmp.Or(c.d.mayConnect(ch, c.UserID), c.d.verified(g, c.UserID)); err != nil {
			return fmt.Errorf("%s cannot join %s: %w", member.User.Username, ch.Name, err)
		}
		state := g.voice[c.UserID]
		state.UserID, state.SessionID = c.UserID, fmt.Sprintf("%032x", uint64(c.UserID))
		c.d.moveVoice(g, state, ch)
		return nil
	})
}

// LeaveVoice disconnects the user.
func (c Client) LeaveVoice() error {
	return c.inVoice(func(g *guild, _ VoiceState) { c.d.leaveVoice(g, c.UserID) })
}

// MuteSelf sets the user's own mute and deafen buttons.
func (c Client) MuteSelf(mute, deaf bool) error {
	return c.inVoice(func(g *guild, state VoiceState) {
		state.SelfMute, state.SelfDeaf = mute || deaf, deaf
		c.d.saveVoice(g, state)
	})
}

func (c Client) inVoice(do func(*guild, VoiceState)) error {
	return c.asMember(func(g *guild, member Member) error {
		state, ok := g.voice[c.UserID]
		if !ok {
			return fmt.Errorf("%s is in no voice channel", member.User.Username)
		}
		do(g, state)
		return nil
	})
}

func (g *guild) voiceUsers() idSet { return slices.Sorted(maps.Keys(g.voice)) }

func (g *guild) voiceStates() []VoiceState {
	return mapped(g.voiceUsers(), func(user ID) VoiceState { return g.voice[user] })
}

func (g *guild) connectedTo(channel ID) []VoiceState {
	return without(g.voiceStates(), func(s VoiceState) bool { return s.ChannelID != channel })
}

// voiceChannel is nil unless the ID is that of a voice or stage channel in the guild.
func (d *Discord) voiceChannel(g *guild, id ID) *channel {
	if ch := d.channels[id]; ch != nil && ch.guild == g && (ch.Type == ChannelVoice || ch.Type == ChannelStage) {
		return ch
	}
	return nil
}

func (d *Discord) mayConnect(ch *channel, user ID) error {
	switch held := d.permissionsIn(ch, user); {
	case ch.guild.voice[user].ChannelID == ch.ID:
	case !held.Has(Connect):
		return errMissingPermissions
	case ch.UserLimit > 0 && len(ch.guild.connectedTo(ch.ID)) >= ch.UserLimit && !held.Has(MoveMembers):
		return errors.New("the channel is full")
	}
	return nil
}

func (d *Discord) moveVoice(g *guild, state VoiceState, to *channel) {
	if state.ChannelID != to.ID {
		state.ChannelID, state.Suppress, state.RequestedToSpeak = to.ID, to.Type == ChannelStage, time.Time{}
	}
	old := g.voice[state.UserID]
	d.saveVoice(g, state)
	if state.UserID != d.bot.ID || old.ChannelID == state.ChannelID && old.SessionID == state.SessionID {
		return
	}
	// The endpoint is the emulator's own address, so a library that dials it stays on this machine.
	server := encode(object{"guild_id": g.id, "token": d.newID(), "endpoint": d.host})
	for r := range d.receivers {
		if r.sessionID == state.SessionID {
			r.send("VOICE_SERVER_UPDATE", server)
		}
	}
}

func (d *Discord) saveVoice(g *guild, state VoiceState) {
	if g.voice[state.UserID] != state {
		g.voice[state.UserID] = state
		d.voiceEvent(g, state)
	}
}

func (d *Discord) leaveVoice(g *guild, user ID) {
	if state, ok := g.voice[user]; ok {
		delete(g.voice, user)
		state.ChannelID, state.Suppress, state.RequestedToSpeak = 0, false, time.Time{}
		d.voiceEvent(g, state)
	}
}

func (d *Discord) voiceEvent(g *guild, state VoiceState) {
	d.guildEvent(g, IntentVoiceStates, "VOICE_STATE_UPDATE", g.wireVoice(state))
}

// wirePartialVoice is the form in GUILD_CREATE.
func (g *guild) wirePartialVoice(s VoiceState) object {
	member := g.members[s.UserID]
	return object{
		"user_id": s.UserID, "channel_id": s.ChannelID, "session_id": s.SessionID, "mute": member.Mute, "deaf": member.Deaf,
		"self_mute": s.SelfMute, "self_deaf": s.SelfDeaf, "self_video": false, "self_stream": false,
		"suppress": s.Suppress, "request_to_speak_timestamp": timestamp(s.RequestedToSpeak),
	}
}

func (g *guild) wireVoice(s VoiceState) object {
	out := g.wirePartialVoice(s)
	out["guild_id"], out["member"] = g.id, g.members[s.UserID].wire()
	return out
}

type voiceRequest struct {
	GuildID   ID   `json:"guild_id"`
	ChannelID ID   `json:"channel_id"`
	SelfMute  bool `json:"self_mute"`
	SelfDeaf  bool `json:"self_deaf"`
}

// updateOwnVoice serves opcode 4. A channel that the bot cannot join gets no answer, as on Discord.
func (d *Discord) updateOwnVoice(r *receiver, request voiceRequest) error {
	g, err := d.guildOn(r, request.GuildID)
	if g == nil {
		return err
	}
	if request.ChannelID == 0 {
		d.leaveVoice(g, d.bot.ID)
	} else if ch := d.voiceChannel(g, request.ChannelID); ch != nil && d.mayConnect(ch, d.bot.ID) == nil {
		state := g.voice[d.bot.ID]
		state.UserID, state.SessionID, state.SelfMute, state.SelfDeaf = d.bot.ID, r.sessionID, request.SelfMute, request.SelfDeaf
		d.moveVoice(g, state, ch)
	}
	return nil
}
