package emulator_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestVoiceChannels(t *testing.T) {
	f := start(t)
	id := f.call(`POST $g/channels {"name":"room","type":2}`).ok("bitrate", 64000, "user_limit", 0).id("id")
	f.call(`PATCH /channels/%s {"user_limit":4,"rate_limit_per_user":9}`, id).ok("user_limit", 4, "rate_limit_per_user", 9)
	f.call(`PATCH /channels/%s {"user_limit":100}`, id).invalid("user_limit")
	f.call(`PUT /channels/%s/voice-status {"status":"Chess"}`, id).fails(403, 50013)
	f.botGains(emulator.SetVoiceChannelStatus)
	events := f.listen(emulator.IntentGuilds)
	f.call(`PUT /channels/%s/voice-status {"status":"Chess"}`, id).ok()
	f.heard(events, "VOICE_CHANNEL_STATUS_UPDATE", "status", "Chess")

	f.call("GET /channels/%s/messages", id).ok()
	f.ok(f.SetOverwrite(id, emulator.Overwrite{ID: f.guild, Deny: emulator.Connect}))
	f.call("GET /channels/%s", id).ok()
	f.call("GET /channels/%s/messages", id).fails(403, 50001)
}

func TestAHiddenChannelIsLeftOutOrObfuscated(t *testing.T) {
	f := start(t)
	staff, events := f.role(emulator.Role{Name: "Staff"}), f.listen(emulator.IntentGuilds)
	secret := f.addChannel(emulator.Channel{Name: "secret", Topic: "plans", Overwrites: []emulator.Overwrite{
		{ID: f.guild, Deny: emulator.ViewChannel}, {ID: staff, Allow: emulator.ViewChannel},
	}})
	f.addChannel(emulator.Channel{Name: "t", Type: emulator.ChannelThread, ParentID: secret.ID})
	f.heard(events, "CHANNEL_CREATE", "name", "___hidden___", "topic", nil, "flags", 1<<17, "permission_overwrites.#", 1)
	f.call("GET $g/channels").ok("#", 1)

	f.ok(f.GrantRole(f.guild, f.Bot().ID, staff))
	f.heard(events, "GUILD_MEMBER_UPDATE CHANNEL_UPDATE THREAD_LIST_SYNC", "threads.0.name", "t")
	f.call("GET $g/channels").ok("1.name", "secret")
	f.ok(f.DeleteRole(f.guild, staff))
	f.heard(events, "GUILD_ROLE_DELETE CHANNEL_UPDATE", "name", "___hidden___")
}

func TestCategories(t *testing.T) {
	f := start(t)
	category := f.call(`POST $g/channels {"name":"c","type":4,"permission_overwrites":[{"id":"%s","deny":"64"}]}`, f.guild).ok().id("id")
	child := f.call(`POST $g/channels {"name":"a","parent_id":"%s"}`, category).ok("permission_overwrites.0.deny", 64).id("id")
	f.call(`PATCH $g/channels [{"id":"%s","position":3,"parent_id":"%s","lock_permissions":true}]`, f.general, category).ok()
	f.call("GET $c").ok("position", 3, "parent_id", category, "permission_overwrites.0.deny", 64)
	f.call(`PATCH /channels/%s {"permission_overwrites":[]}`, category).ok()
	f.call("GET /channels/%s", child).ok("permission_overwrites.#", 0)
	f.call(`PATCH /channels/%s {"type":2}`, child).invalid("type")
	f.call(`PATCH /channels/%s {"type":5,"name":"b"}`, child).ok("type", 5)

	log := f.AuditLog(f.guild)
	last := log[len(log)-1]
	f.equal([]any{last.Action, last.TargetID, last.Reason, len(last.Changes)}, []any{emulator.AuditAction(11), child, "a reason", 2})
}

func TestAnnouncementsReachTheirFollowers(t *testing.T) {
	f := start(t)
	news := f.addChannel(emulator.Channel{Name: "news", Type: emulator.ChannelAnnouncement}).ID
	hook := f.call(`POST /channels/%s/followers {"webhook_channel_id":"%s"}`, news, f.general).ok().id("webhook_id")
	f.call("GET /webhooks/%s", hook).ok("type", 2, "source_channel.name", "news", "token", "<absent>")
	said := must(f.As(f.ann.ID, news).Post("Launch")).ID
	f.call("POST /channels/%s/messages/%s/crosspost", news, said).ok("flags", 1)
	f.call("GET $c/messages").ok("0.content", "Launch", "0.webhook_id", hook, "0.message_reference.message_id", said, "1.type", 12)
	f.call("POST /channels/%s/messages/%s/crosspost", news, said).fails(400, 40033)
	f.call(`POST /channels/%s/messages/%s/threads {"name":"a"}`, news, said).ok("type", 10)
}
