package emulator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// allow gives the bot's role exactly these permissions beyond @everyone's.
func (f *fixture) allow(permissions emulator.Permissions) {
	f.ok(f.UpdateRole(f.guild, f.botRole, func(r *emulator.Role) { r.Permissions = permissions }))
}

func (f *fixture) room(kind emulator.ChannelType, limit int) emulator.ID {
	return must(f.AddChannel(f.guild, emulator.Channel{Name: "room", Type: kind, UserLimit: limit})).ID
}

func (f *fixture) command(op int, format string, args ...any) {
	f.t.Helper()
	f.ok(f.Command(op, fmt.Appendf(nil, format, args...)))
}

func TestMembersInVoice(t *testing.T) {
	f := start(t)
	lobby, booth := f.room(emulator.ChannelVoice, 0), f.room(emulator.ChannelVoice, 1)
	events := f.listen(emulator.IntentVoiceStates)
	patch := func(body string, args ...any) answer {
		return f.call("PATCH $g/members/%s %s", f.ann.ID, fmt.Sprintf(body, args...))
	}
	f.allow(emulator.MoveMembers)
	patch(`{"channel_id":"%s"}`, booth).fails(400, 40032)
	f.refused(f.client.JoinVoice(f.general), "no voice channel")
	f.ok(f.client.JoinVoice(lobby))
	f.ok(f.client.MuteSelf(true, false))
	f.heard(events, "VOICE_STATE_UPDATE VOICE_STATE_UPDATE", "channel_id", lobby, "self_mute", true, "member.user.id", f.ann.ID)

	patch(`{"channel_id":"%s"}`, booth).ok()
	f.call("GET $g/voice-states/%s", f.ann.ID).ok("channel_id", booth, "self_mute", true)
	f.refused(f.As(f.member("bob").ID, f.general).JoinVoice(booth), "full")
	patch(`{"mute":true}`).fails(403, 50013)
	f.allow(emulator.MoveMembers | emulator.MuteMembers)
	patch(`{"mute":true}`).ok("mute", true)
	patch(`{"channel_id":null}`).ok()
	f.heard(events, "VOICE_STATE_UPDATE VOICE_STATE_UPDATE VOICE_STATE_UPDATE", "channel_id", nil, "mute", true)
	f.call("GET $g/voice-states/%s", f.ann.ID).fails(404, 10065)

	f.ok(f.SetOverwrite(lobby, emulator.Overwrite{ID: f.ann.ID, Deny: emulator.Connect}))
	f.refused(f.client.JoinVoice(lobby), "Missing Permissions")
	f.ok(f.client.JoinVoice(booth))
	f.ok(f.client.LeaveGuild())
	f.equal(f.VoiceStates(f.guild), []emulator.VoiceState{})
}

func TestTheBotOnAStage(t *testing.T) {
	f := start(t)
	stage := f.room(emulator.ChannelStage, 0)
	events := f.listen(emulator.IntentVoiceStates)
	f.command(4, `{"guild_id":"%s","channel_id":"%s","self_deaf":true}`, f.guild, stage)
	f.heard(events, "VOICE_STATE_UPDATE VOICE_SERVER_UPDATE", "guild_id", f.guild)
	f.allow(0)
	f.call(`PATCH $g/voice-states/@me {"suppress":false}`).fails(403, 50013)
	f.allow(emulator.MuteMembers)
	f.call(`PATCH $g/voice-states/@me {"suppress":false}`).ok()
	f.call("GET $g/voice-states/@me").ok("suppress", false, "self_deaf", true)

	f.ok(f.client.JoinVoice(stage))
	f.call(`PATCH $g/voice-states/%s {"channel_id":"%s","suppress":false}`, f.ann.ID, stage).ok()
	events.detach()
	states := f.VoiceStates(f.guild)
	f.equal([]any{len(states), states[0].UserID, states[0].Suppress}, []any{1, f.ann.ID, false})
}

func TestPresenceAndVoiceLastAsLongAsTheSession(t *testing.T) {
	f := start(t)
	room := f.room(emulator.ChannelVoice, 0)
	f.equal(f.Presence().Status, "offline")
	w := f.dial("").identify(`"intents":0,"presence":{"status":"idle"}`)
	session := w.next("t", "READY").at("d.session_id")
	f.equal(f.Presence().Status, "idle")
	w.send(`{"op":3,"d":{"status":"dnd","activities":[{"type":3,"name":"you"}]}}`)
	w.send(`{"op":4,"d":{"guild_id":"%s","channel_id":"%s"}}`, f.guild, room).next("t", "VOICE_SERVER_UPDATE")

	f.DropGateway()
	f.dial("").resume(session, 2).next("t", "RESUMED")
	missed := f.ping()
	w = f.dial("").resume(session, 2)
	w.next("d.id", missed.ID)
	w.next("t", "RESUMED")
	f.equal(f.Presence(), emulator.Presence{Status: "dnd", Activities: []emulator.Activity{{Type: 3, Name: "you"}}})
	f.equal(len(f.VoiceStates(f.guild)), 1)

	f.ok(w.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(1000, "")))
	f.ok(f.Wait(f.ctx, func() bool { return f.Presence().Status == "offline" }))
	f.equal(len(f.VoiceStates(f.guild)), 0)
}

func TestASessionCannotBeResumedForever(t *testing.T) {
	f := start(t)
	session := f.dial("").identify(`"intents":0`).next("t", "READY").at("d.session_id")
	f.DropGateway()
	f.Skip(emulator.ResumeWindow + time.Second)
	f.dial("").resume(session, 1).next("op", 9, "d", false)
}

func TestAnOutageEndsWithTheWholeGuild(t *testing.T) {
	f := start(t)
	room := f.room(emulator.ChannelVoice, 0)
	events := f.listen(emulator.IntentGuilds | emulator.IntentVoiceStates)
	f.ok(f.SetOutage(f.guild, true))
	f.ok(f.client.JoinVoice(room))
	f.heard(events, "GUILD_DELETE", "unavailable", true)
	f.ok(f.SetOutage(f.guild, false))
	f.heard(events, "GUILD_CREATE", "voice_states.0.user_id", f.ann.ID, "members.#", 2, "member_count", 3)
}

func TestMemberChunks(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{MemberListInterval: time.Hour})
	for n := range 1000 {
		f.member(fmt.Sprint("user", n))
	}
	events := f.listen(emulator.IntentMembers | emulator.IntentPresences)
	f.ok(f.client.SetNickname("Zed"))
	f.ok(f.client.SetPresence(emulator.Presence{Status: "idle"}))
	f.heard(events, "GUILD_MEMBER_UPDATE PRESENCE_UPDATE", "status", "idle", "user.id", f.ann.ID)
	ask := func(fields string) { f.command(8, `{"guild_id":"%s",%s}`, f.guild, fields) }

	ask(`"query":"","limit":0,"nonce":"n"`)
	f.heard(events, "GUILD_MEMBERS_CHUNK GUILD_MEMBERS_CHUNK", "members.#", 3, "chunk_index", 1, "nonce", "n")
	ask(`"query":"","limit":0`)
	f.heard(events, "RATE_LIMITED", "opcode", 8, "meta.guild_id", f.guild)
	ask(`"query":"USER","limit":500`)
	f.heard(events, "GUILD_MEMBERS_CHUNK", "members.#", 100)
	ask(`"query":"z","limit":5,"presences":true`)
	f.heard(events, "GUILD_MEMBERS_CHUNK", "members.0.nick", "Zed", "presences.0.status", "idle")
	ask(`"user_ids":["7"]`)
	f.heard(events, "GUILD_MEMBERS_CHUNK", "members.#", 0, "not_found.0", 7)

	f.refused(f.Command(3, []byte(`{"status":"busy"}`)), "no status")
	f.violated(emulator.GatewayMisuse, "busy")
}
