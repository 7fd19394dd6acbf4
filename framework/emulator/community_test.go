package emulator_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

const pngHeader = "\x89PNG\r\n\x1a\n"

func dataURI(data string) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(data))
}

func (f *fixture) in(wait time.Duration) string { return f.Now().Add(wait).Format(time.RFC3339) }

func TestGuildSettings(t *testing.T) {
	f := start(t)
	news := f.room(emulator.ChannelText, 0)
	f.call(`PATCH $g {"name":"New"}`).fails(403, 50013)
	f.allow(emulator.ManageGuild)
	events := f.listen(emulator.IntentGuilds)
	f.call(`PATCH $g {"name":"New","system_channel_id":"%s","icon":%q}`, news, dataURI(pngHeader)).ok()
	f.heard(events, "GUILD_UPDATE", "name", "New", "system_channel_id", news)
	f.member("bob")
	f.equal(f.Messages(0, news)[0].Type, emulator.MessageMemberJoined)
	f.call(`PATCH $g {"afk_channel_id":"%s"}`, news).invalid("afk_channel_id")
	f.call(`PATCH $g {"features":["COMMUNITY"]}`).fails(403, 50013)
	f.call("GET $g/preview").ok("name", "New", "approximate_member_count", 4)
	f.call(`PATCH $g/widget {"enabled":true}`).ok()
	f.call("GET $g/widget").ok("enabled", true)
	f.call("GET $g/welcome-screen").fails(404, 10069)
	f.call(`PATCH $g/welcome-screen {"enabled":true,"welcome_channels":[{"channel_id":"%s","description":"Read"}]}`, news).ok()
	f.call("GET $g/welcome-screen").ok("welcome_channels.0.description", "Read")
	f.call("GET $g/integrations").ok("0.application.id", f.Bot().ID)
	f.ok(f.DeleteChannel(news))
	f.call("GET $g").ok("system_channel_id", nil, "features.0", "WELCOME_SCREEN_ENABLED")
}

func TestAGuildCanRequireTwoFactor(t *testing.T) {
	f := start(t)
	role, said := f.role(emulator.Role{}), must(f.client.Post("x")).ID
	hook := f.call(`POST $c/webhooks {"name":"hook"}`).ok().id("id")
	f.ok(f.UpdateGuild(f.guild, func(g *emulator.Guild) { g.RequiresTwoFactor = true }))
	f.call("GET $g").ok("mfa_level", 1)
	f.post(`{"content":"x"}`)
	f.call("PUT $g/members/%s/roles/%s", f.ann.ID, role).fails(403, 60003)
	f.call(`PATCH $g/members/%s {"roles":["%s"]}`, f.ann.ID, role).fails(403, 60003)
	f.call(`POST $g/channels {"name":"x"}`).fails(403, 60003)
	f.call("DELETE $c/messages/%s", said).fails(403, 60003)
	f.call("DELETE $c").fails(403, 60003)
	f.call(`PATCH /channels/%s {"locked":true}`, must(f.client.StartThread(said, "t")).ID).fails(403, 60003)
	f.call("DELETE /webhooks/%s", hook).fails(403, 60003)
	f.SetOwnerTwoFactor(true)
	f.call("PUT $g/members/%s/roles/%s", f.ann.ID, role).ok()
	f.call("DELETE /webhooks/%s", hook).ok()
	f.call("GET $c/webhooks").ok("#", 0)
}

func TestTheAuditLog(t *testing.T) {
	f := start(t)
	events := f.listen(emulator.IntentModeration)
	role := f.call(`POST $g/roles {"name":"Red"}`).ok().id("id")
	f.heard(events, "")
	f.call("GET $g/audit-logs").fails(403, 50013)
	f.allow(emulator.BotPermissions | emulator.ViewAuditLog)
	events.take()

	f.call(`PATCH $g/roles/%s {"name":"Blue"}`, role).ok()
	f.call(`PATCH $g/roles/%s {"name":"Blue"}`, role).ok()
	f.heard(events, "GUILD_AUDIT_LOG_ENTRY_CREATE", "action_type", 31, "reason", "a reason", "changes.#", 1, "changes.0.old_value", "Red")
	f.call("PUT $g/members/%s/roles/%s", f.ann.ID, role).ok()
	f.ok(f.Kick(f.guild, f.ann.ID, "rude"))
	f.call("GET $g/audit-logs?limit=2").ok("audit_log_entries.0.reason", "rude", "audit_log_entries.1.changes.0.new_value.0.name", "Blue", "users.#", 3)
	f.call("GET $g/audit-logs?after=0&user_id=%s", f.Bot().ID).ok("audit_log_entries.#", 3, "audit_log_entries.0.action_type", 30)
	f.call("GET $g/audit-logs?action_type=20").ok("audit_log_entries.#", 1)

	for length, status := range map[int]int{512: 200, 513: 400} {
		request := must(http.NewRequestWithContext(f.ctx, http.MethodPost, f.URL()+"/guilds/"+f.guild.String()+"/roles", nil))
		request.Header = http.Header{"Authorization": {"Bot " + f.Token()}, "X-Audit-Log-Reason": {strings.Repeat("%C3%A9", length)}}
		response, err := f.http.Do(request)
		f.ok(err)
		f.ok(response.Body.Close())
		f.equal(response.StatusCode, status)
	}
	f.violated(emulator.InvalidBody, "reason")
}

func TestMemberSearchAndCounts(t *testing.T) {
	f := start(t)
	role := f.role(emulator.Role{})
	f.member("Anton", role)
	f.call("GET $g/members/search?query=an&limit=5").ok("#", 2)
	f.call("GET $g/roles/member-counts").ok(role, 1, f.guild, "<absent>")
	f.call(`PATCH $g/members/@me {"nick":"Anvil"}`).ok("nick", "Anvil")
	f.call("GET $g/members/search?query=anv").ok("0.user.id", f.Bot().ID)
	f.call(`PATCH $g/members/@me/nick {"nick":null}`).ok("nick", nil)
	f.ok(f.UpdateRole(f.guild, f.guild, func(r *emulator.Role) { r.Permissions &^= emulator.ChangeNickname }))
	f.refused(f.client.SetNickname("A"), "Missing Permissions")
}

func TestBulkBansAndPruning(t *testing.T) {
	f := start(t)
	role := f.role(emulator.Role{})
	lurker, holder, spammer := f.member("lurker"), f.member("holder", role), f.member("spammer")
	f.call("GET $g/prune").fails(403, 50013)
	f.allow(emulator.BotPermissions | emulator.ManageGuild)
	f.call(`POST $g/bulk-ban {"user_ids":["%s","%s"]}`, spammer.ID, f.Owner().ID).ok("banned_users.0", spammer.ID, "failed_users.0", f.Owner().ID)
	f.call(`POST $g/bulk-ban {"user_ids":["%s"]}`, spammer.ID).fails(400, 500000)

	f.call("GET $g/prune").ok("pruned", 0)
	f.Skip(8 * 24 * time.Hour)
	must(f.client.Post("still here"))
	f.call("GET $g/prune?days=7&include_roles=%s", role).ok("pruned", 2)
	f.call(`POST $g/prune {"days":7}`).ok("pruned", 1)
	f.call("GET $g/members/%s", lurker.ID).fails(404, 10007)
	f.call("GET $g/members/%s", holder.ID).ok()
}

func TestInvites(t *testing.T) {
	f := start(t)
	guest := func() emulator.Client { return f.As(f.AddUser(emulator.User{Username: "guest"}).ID, f.general) }
	events := f.listen(emulator.IntentInvites | emulator.IntentMembers)
	code := f.call(`POST $c/invites {"max_uses":2}`).ok("max_age", 86400).at("code")
	f.call(`POST $c/invites {"max_uses":2}`).ok("code", code)
	f.ok(guest().AcceptInvite(code))
	f.call("GET $c/invites").ok("#", 1, "0.uses", 1)
	f.ok(guest().AcceptInvite(code))
	f.heard(events, "INVITE_CREATE GUILD_MEMBER_ADD GUILD_MEMBER_ADD INVITE_DELETE", "code", code)
	f.refused(guest().AcceptInvite(code), "expired")

	brief, lasting := must(f.client.CreateInvite(emulator.Invite{MaxAge: 60})).Code, must(f.client.CreateInvite(emulator.Invite{})).Code
	f.call("GET /invites/%s?with_counts=true", brief).ok("inviter.id", f.ann.ID, "approximate_member_count", 5)
	f.Skip(time.Minute)
	f.call("GET /invites/%s", brief).fails(404, 10006)
	f.call("GET $g/invites").fails(403, 50013)
	f.allow(emulator.ManageGuild)
	f.call("GET $g/invites").ok("#", 1)
	f.call(`PUT $g/incident-actions {"invites_disabled_until":%q}`, f.in(time.Hour)).ok()
	f.refused(guest().AcceptInvite(lasting), "paused")
	f.call("DELETE /invites/%s", lasting).ok()
	f.equal(len(f.Invites(f.guild)), 0)
}

func TestEmoji(t *testing.T) {
	f := start(t)
	role, said := f.role(emulator.Role{}), f.post(`{"content":"x"}`)
	theirs := must(f.AddEmoji(f.guild, emulator.Emoji{Name: "theirs"})).ID
	body := fmt.Sprintf(`{"name":"blob","image":%q}`, dataURI("GIF89a"))
	f.call("POST $g/emojis %s", body).fails(403, 50013)
	f.allow(emulator.CreateGuildExpressions)
	events := f.listen(emulator.IntentExpressions)
	id := f.call("POST $g/emojis %s", body).ok("animated", true).id("id")
	f.call(`POST $g/emojis {"name":"blob","image":%q}`, dataURI("text")).invalid("image")
	f.call(`PATCH $g/emojis/%s {"name":"vip","roles":["%s"]}`, id, role).ok()
	f.call("GET $g/emojis/%s", id).ok("name", "vip", "user.id", f.Bot().ID)
	f.refused(f.client.React(said, "vip:"+id.String()), "Missing Permissions")
	f.ok(f.GrantRole(f.guild, f.ann.ID, role))
	f.ok(f.client.React(said, "vip:"+id.String()))
	f.call("DELETE $g/emojis/%s", theirs).fails(403, 50013)
	f.call("DELETE $g/emojis/%s", id).ok()
	f.heard(events, "GUILD_EMOJIS_UPDATE GUILD_EMOJIS_UPDATE GUILD_EMOJIS_UPDATE", "emojis.#", 1)

	id = f.call("POST /applications/$app/emojis %s", body).ok().id("id")
	f.call("POST /applications/$app/emojis %s", body).invalid("name")
	f.call(`PATCH /applications/$app/emojis/%s {"name":"own"}`, id).ok()
	f.call("GET /applications/$app/emojis").ok("items.0.name", "own")
	f.call("GET /applications/$app/emojis/%s", id).ok("name", "own")
	f.call("PUT $c/messages/%s/reactions/own:%s/@me", said, id).ok()
	f.call("DELETE /applications/$app/emojis/%s", id).ok()
	f.call("GET /applications/$app/emojis/%s", id).fails(404, 10014)
}

func TestAGuildsStickers(t *testing.T) {
	f := start(t)
	upload := func(data string) answer {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		f.ok(form.WriteField("name", "wave"))
		f.ok(form.WriteField("tags", "hello"))
		must(must(form.CreateFormFile("file", "wave.png")).Write([]byte(data)))
		f.ok(form.Close())
		return f.do(http.MethodPost, "/guilds/"+f.guild.String()+"/stickers", form.FormDataContentType(), body.Bytes())
	}
	upload(pngHeader).fails(403, 50013)
	f.allow(emulator.CreateGuildExpressions)
	events := f.listen(emulator.IntentExpressions)
	upload("text").fails(400, 50046)
	id := upload(pngHeader).ok("name", "wave", "format_type", 1).id("id")
	f.call(`PATCH $g/stickers/%s {"description":"Hi"}`, id).ok()
	f.call("GET $g/stickers").ok("0.description", "Hi")
	f.call("GET $g/stickers/%s", id).ok("tags", "hello")
	f.call("GET /stickers/%s", id).ok("guild_id", f.guild)
	f.call("DELETE $g/stickers/%s", id).ok()
	f.heard(events, "GUILD_STICKERS_UPDATE GUILD_STICKERS_UPDATE GUILD_STICKERS_UPDATE", "stickers.#", 0)
}

func TestTheSoundboard(t *testing.T) {
	f := start(t)
	room := f.room(emulator.ChannelVoice, 0)
	f.allow(emulator.CreateGuildExpressions)
	events := f.listen(emulator.IntentExpressions | emulator.IntentVoiceStates)
	id := f.call(`POST $g/soundboard-sounds {"name":"horn","sound":%q}`, dataURI("OggS")).ok("volume", 1).id("sound_id")
	f.call(`PATCH $g/soundboard-sounds/%s {"volume":0.5}`, id).ok()
	f.call("GET $g/soundboard-sounds").ok("items.0.volume", 0.5)
	f.command(31, `{"guild_ids":["%s"]}`, f.guild)
	f.heard(events, "GUILD_SOUNDBOARD_SOUND_CREATE GUILD_SOUNDBOARD_SOUND_UPDATE SOUNDBOARD_SOUNDS", "soundboard_sounds.#", 1)
	play := func() answer { return f.call(`POST /channels/%s/send-soundboard-sound {"sound_id":"%s"}`, room, id) }
	play().fails(400, 50168)
	f.command(4, `{"guild_id":"%s","channel_id":"%s"}`, f.guild, room)
	play().ok()
	f.heard(events, "VOICE_STATE_UPDATE VOICE_SERVER_UPDATE VOICE_CHANNEL_EFFECT_SEND", "sound_volume", 0.5)
	f.call("GET $g/soundboard-sounds/%s", id).ok("name", "horn")
	f.call("DELETE $g/soundboard-sounds/%s", id).ok()
	f.heard(events, "GUILD_SOUNDBOARD_SOUND_DELETE")
	f.ok(f.DeleteChannel(room))
	f.heard(events, "VOICE_STATE_UPDATE", "channel_id", nil)
}

func TestScheduledEvents(t *testing.T) {
	f := start(t)
	create := func(start time.Duration) answer {
		return f.call(`POST $g/scheduled-events {"name":"Picnic","privacy_level":2,"entity_type":3,"entity_metadata":{"location":"Park"},
			"scheduled_start_time":%q,"scheduled_end_time":%q}`, f.in(start), f.in(2*time.Hour))
	}
	create(time.Hour).fails(403, 50013)
	f.allow(emulator.CreateEvents)
	events := f.listen(emulator.IntentScheduledEvents)
	create(-time.Hour).invalid("scheduled_start_time")
	id := create(time.Hour).ok("status", 1).id("id")
	f.ok(f.client.SetInterested(id, true))
	f.call("GET $g/scheduled-events?with_user_count=true").ok("0.user_count", 1)
	f.call("GET $g/scheduled-events/%s/users?with_member=true", id).ok("0.member.user.id", f.ann.ID)
	f.ok(f.client.SetInterested(id, false))
	f.heard(events, "GUILD_SCHEDULED_EVENT_CREATE GUILD_SCHEDULED_EVENT_USER_ADD GUILD_SCHEDULED_EVENT_USER_REMOVE")
	f.call(`PATCH $g/scheduled-events/%s {"status":3}`, id).invalid("status")
	f.call(`PATCH $g/scheduled-events/%s {"name":"Feast"}`, id).ok("entity_metadata.location", "Park")
	f.Skip(time.Hour)
	f.heard(events, "GUILD_SCHEDULED_EVENT_UPDATE GUILD_SCHEDULED_EVENT_UPDATE", "status", 2, "name", "Feast")
	f.Skip(time.Hour)
	f.call("GET $g/scheduled-events/%s", id).ok("status", 3)
	f.call(`PATCH $g/scheduled-events/%s {"name":"Late"}`, id).fails(400, 180000)
	f.call("DELETE $g/scheduled-events/%s", id).ok()
	f.heard(events, "GUILD_SCHEDULED_EVENT_UPDATE GUILD_SCHEDULED_EVENT_DELETE")
}

func TestAStageRunsItsEvent(t *testing.T) {
	f := start(t)
	room := f.room(emulator.ChannelStage, 0)
	talk := must(f.As(f.Owner().ID, f.general).ScheduleEvent(emulator.ScheduledEvent{Name: "Talk", ChannelID: room, Start: f.Now().Add(time.Hour)}))
	open := func() answer {
		return f.call(`POST /stage-instances {"channel_id":"%s","topic":"Go","guild_scheduled_event_id":"%s"}`, room, talk.ID)
	}
	f.allow(emulator.ManageChannels)
	open().fails(403, 50013)
	f.allow(emulator.ManageChannels | emulator.MuteMembers | emulator.MoveMembers)
	events := f.listen(emulator.IntentGuilds)
	open().ok()
	open().fails(400, 150006)
	f.equal(f.ScheduledEvents(f.guild)[0].Status, emulator.EventActive)
	f.call(`PATCH /stage-instances/%s {"topic":"Questions"}`, room).ok()
	f.call("GET /stage-instances/%s", room).ok("topic", "Questions")
	f.call("DELETE /stage-instances/%s", room).ok()
	f.heard(events, "STAGE_INSTANCE_CREATE STAGE_INSTANCE_UPDATE STAGE_INSTANCE_DELETE")
	f.equal(f.ScheduledEvents(f.guild)[0].Status, emulator.EventCompleted)
}

func TestAutoMod(t *testing.T) {
	f := start(t)
	log := f.room(emulator.ChannelText, 0)
	f.call("GET $g/auto-moderation/rules").fails(403, 50013)
	f.allow(emulator.BotPermissions | emulator.ManageGuild)
	events := f.listen(emulator.IntentAutoModRules | emulator.IntentAutoModActions | emulator.IntentMessageContent)
	rule := f.call(`POST $g/auto-moderation/rules {"name":"Pets","event_type":1,"trigger_type":1,"enabled":true,"actions":[{"type":1}],
		"trigger_metadata":{"keyword_filter":["cat*","the mat","*dog"],"regex_patterns":["b[0-9]+t"],"allow_list":["catalog"]}}`).ok().id("id")
	for text, blocked := range map[string]bool{
		"a CATapult": true, "wildcat": false, "catalog": false, "catalog cats": true, "on the mat": true, "the matrix": false,
		"hotdog": true, "dogma": false, "B00T": true,
	} {
		if _, err := f.client.Post(text); (err != nil) != blocked {
			t.Errorf("posting %q gave %v", text, err)
		}
	}
	f.equal(len(f.Messages(0, f.general)), 4)
	must(f.As(f.Owner().ID, f.general).Post("cat"))
	f.refused(f.client.Edit(must(f.client.Post("hat")).ID, "cat"), "automatic moderation")
	f.refused(errOf(f.As(f.ann.ID, f.room(emulator.ChannelForum, 0)).StartPost(emulator.ForumPost{Title: "Help", Content: "cat"})), "automatic moderation")
	events.take()

	f.call(`PATCH $g/auto-moderation/rules/%s {"actions":[{"type":2,"metadata":{"channel_id":"%s"}},{"type":3,"metadata":{"duration_seconds":60}}]}`, rule, log).ok()
	said := must(f.client.Post("my Cats"))
	f.heard(events, "AUTO_MODERATION_RULE_UPDATE AUTO_MODERATION_ACTION_EXECUTION AUTO_MODERATION_ACTION_EXECUTION",
		"message_id", said.ID, "matched_keyword", "cat*", "matched_content", "Cat")
	f.equal(f.Messages(0, log)[0].Embeds[0].Description, "my Cats")
	f.refused(errOf(f.client.Post("sorry")), "Missing Permissions")
	f.Skip(time.Minute)
	f.call("GET $g/auto-moderation/rules/%s", rule).ok("name", "Pets")
	f.call("DELETE $g/auto-moderation/rules/%s", rule).ok()

	f.call(`POST $g/auto-moderation/rules {"name":"Pings","event_type":1,"trigger_type":5,"enabled":true,
		"actions":[{"type":1,"metadata":{"custom_message":"Too many"}}],"trigger_metadata":{"mention_total_limit":1}}`).ok()
	f.heard(events, "AUTO_MODERATION_RULE_DELETE AUTO_MODERATION_RULE_CREATE")
	f.call("GET $g/auto-moderation/rules").ok("#", 1)
	must(f.client.Post(fmt.Sprintf("<@%s>", f.Owner().ID)))
	f.refused(errOf(f.client.Post(fmt.Sprintf("<@%s> <@%s>", f.Owner().ID, f.Bot().ID))), "Too many")
}
