package emulator_test

import (
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestOverwritesApplyInOrder(t *testing.T) {
	f := start(t)
	muted, helper := f.role(emulator.Role{}), f.role(emulator.Role{})
	bob := f.member("bob", muted, helper)
	admin := f.member("admin", muted, f.role(emulator.Role{Permissions: emulator.Administrator}))
	thread := must(f.AddChannel(f.guild, emulator.Channel{Type: emulator.ChannelThread, ParentID: f.general})).ID

	for _, step := range []struct {
		overwrite emulator.Overwrite
		sees      bool
	}{
		{emulator.Overwrite{ID: f.guild, Deny: emulator.ViewChannel}, false},
		{emulator.Overwrite{ID: helper, Allow: emulator.ViewChannel}, true},
		{emulator.Overwrite{ID: muted, Deny: emulator.ViewChannel}, true},
		{emulator.Overwrite{ID: bob.ID, Deny: emulator.ViewChannel}, false},
	} {
		f.ok(f.SetOverwrite(f.general, step.overwrite))
		f.equal(f.Permissions(bob.ID, f.general) != 0, step.sees)
		f.equal(f.Permissions(bob.ID, thread) != 0, step.sees)
		f.equal(f.Permissions(admin.ID, f.general) != 0, true)
	}
	f.call(`POST $c/messages {"content":"x"}`).fails(403, 50001)
	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.botRole, Allow: emulator.ViewChannel, Deny: emulator.SendMessages}))
	f.call(`POST $c/messages {"content":"x"}`).fails(403, 50013)
	f.equal(f.Permissions(f.Bot().ID, f.general).Has(emulator.EmbedLinks), false)
	f.call(`POST /channels/%s/messages {"content":"x"}`, thread).ok()
}

func TestTheBotGrantsOnlyRolesBelowItsOwn(t *testing.T) {
	f := start(t)
	low, tied := f.role(emulator.Role{}), f.role(emulator.Role{Position: emulator.BotRolePosition})
	high, managed := f.role(emulator.Role{Position: 200}), f.role(emulator.Role{Managed: true})
	events := f.listen(emulator.IntentMembers)
	grant := func(role emulator.ID) answer { return f.call("PUT $g/members/%s/roles/%s", f.ann.ID, role) }

	grant(low).ok()
	grant(low).ok()
	f.heard(events, "GUILD_MEMBER_UPDATE", "roles.0", low, "guild_id", f.guild)
	grant(tied).ok()
	f.call("DELETE $g/members/%s/roles/%s", f.ann.ID, tied).ok()
	f.ok(f.UpdateRole(f.guild, f.botRole, func(r *emulator.Role) { r.Permissions = emulator.Administrator }))
	for _, role := range []emulator.ID{high, managed, f.botRole} {
		grant(role).fails(403, 50013)
	}
	grant(f.guild).fails(400, 50028)
	grant(1).fails(404, 10011)
	f.call("PUT $g/members/1/roles/%s", low).fails(404, 10007)
	f.equal(f.rolesOf(f.ann), []emulator.ID{low})

	f.ok(f.GrantRole(f.guild, f.ann.ID, high))
	f.call(`PATCH $g/members/%s {"roles":[]}`, f.ann.ID).fails(403, 50013)
	f.call(`PATCH $g/members/%s {"roles":["%s"]}`, f.ann.ID, high).ok("roles.#", 1)
	f.ok(f.DeleteRole(f.guild, high))
	f.equal(f.rolesOf(f.ann), []emulator.ID{})
	f.ok(f.UpdateRole(f.guild, f.botRole, func(r *emulator.Role) { r.Permissions = 0 }))
	grant(low).fails(403, 50013)
}

func TestRolesOverREST(t *testing.T) {
	f := start(t)
	events := f.listen(emulator.IntentGuilds)
	f.call(`POST $g/roles {"permissions":"8"}`).fails(403, 50013)
	id := f.call(`POST $g/roles {"name":"Red","color":255,"permissions":"2"}`).ok("position", 1).id("id")
	f.call(`PATCH $g/roles/%s {"hoist":true}`, id).ok("name", "Red", "hoist", true)
	f.call(`PATCH $g/roles [{"id":"%s","position":101}]`, id).fails(403, 50013)
	f.call(`PATCH $g/roles [{"id":"%s","position":5}]`, id).ok()
	f.call("GET $g/roles/%s", id).ok("position", 5, "colors.primary_color", 255)
	f.call("GET $g/roles").ok("#", 3, "0.tags.bot_id", f.Bot().ID)
	f.call("DELETE $g/roles/%s", id).ok()
	f.heard(events, "GUILD_ROLE_CREATE GUILD_ROLE_UPDATE GUILD_ROLE_UPDATE GUILD_ROLE_DELETE", "role_id", id)
}

func TestModeration(t *testing.T) {
	f := start(t)
	boss, bob := f.member("boss", f.role(emulator.Role{Position: 200})), f.member("bob")
	for _, user := range []emulator.User{boss, f.Owner()} {
		f.call("PUT $g/bans/%s {}", user.ID).fails(403, 50013)
		f.call("DELETE $g/members/%s", user.ID).fails(403, 50013)
	}
	f.call("GET $g/members?limit=2&after=%s", f.Owner().ID).ok("0.user.username", "ann", "1.user.username", "boss")

	must(f.client.Post("spam"))
	f.call(`PATCH $g/members/%s {"nick":"A","communication_disabled_until":%q}`, f.ann.ID, f.Now().Add(time.Hour).Format(time.RFC3339)).ok()
	f.call("GET $g/members/%s", f.ann.ID).ok("nick", "A")
	f.refused(errOf(f.client.Post("more")), "Missing Permissions")
	f.Skip(time.Hour)
	must(f.client.Post("more"))

	events := f.listen(emulator.IntentModeration | emulator.IntentMembers)
	f.call(`PUT $g/bans/%s {"delete_message_seconds":1800}`, f.ann.ID).ok()
	f.heard(events, "GUILD_BAN_ADD GUILD_MEMBER_REMOVE")
	f.equal(texts(f.Messages(0, f.general)), "spam")
	f.call("GET $g/bans").ok("0.reason", "a reason")
	f.call("GET $g/bans/%s", f.ann.ID).ok()
	f.refused(f.AddMember(f.guild, f.ann.ID), "banned")
	f.call("DELETE $g/bans/%s", f.ann.ID).ok()
	f.call("DELETE $g/bans/%s", f.ann.ID).fails(404, 10026)
	f.call("DELETE $g/members/%s", bob.ID).ok()
	f.heard(events, "GUILD_BAN_REMOVE GUILD_MEMBER_REMOVE", "user.id", bob.ID)
}

func TestChannelsOverREST(t *testing.T) {
	f := start(t)
	events := f.listen(emulator.IntentGuilds)
	id := f.call(`POST $g/channels {"name":"ticket","permission_overwrites":[{"id":"%s","type":1,"deny":"1024"}]}`, f.ann.ID).
		ok("permission_overwrites.0.type", 1).id("id")
	f.refused(errOf(f.As(f.ann.ID, id).Post("x")), "cannot see")
	f.call(`PUT /channels/%s/permissions/%s {"type":0,"deny":"64"}`, id, f.guild).ok()
	f.call("DELETE /channels/%s/permissions/%s", id, f.ann.ID).ok()
	said := must(f.As(f.ann.ID, id).Post("x")).ID
	f.call(`PATCH /channels/%s {"topic":"t"}`, id).ok("name", "ticket", "topic", "t")
	f.call("POST /channels/%s/typing", id).ok()
	f.heard(events, "CHANNEL_CREATE CHANNEL_UPDATE CHANNEL_UPDATE CHANNEL_UPDATE")

	f.call(`POST /channels/%s/messages/%s/threads {"name":"a"}`, id, said).ok("id", said)
	f.call(`POST /channels/%s/threads {"name":"b","type":11}`, id).ok("parent_id", id)
	f.call("GET $g/channels").ok("#", 2)
	f.call("DELETE /channels/%s", id).ok()
	f.heard(events, "THREAD_CREATE THREAD_MEMBERS_UPDATE THREAD_CREATE THREAD_MEMBERS_UPDATE CHANNEL_DELETE", "id", id)
	f.call("GET /channels/%s", id).fails(404, 10003)
	f.call("GET $c").ok("name", "general")

	shy := f.AddUser(emulator.User{Username: "shy", BlocksDMs: true})
	dm := f.call(`POST /users/@me/channels {"recipient_id":"%s"}`, shy.ID).ok("type", 1).id("id")
	f.call(`POST /channels/%s/messages {"content":"x"}`, dm).fails(403, 50007)
}

func TestTheBotLeavesAndReturns(t *testing.T) {
	f := start(t)
	must(f.AddEmoji(f.guild, emulator.Emoji{Name: "blob"}))
	f.call("GET $g?with_counts=true").ok("approximate_member_count", 3)
	f.call("GET $g/emojis").ok("0.name", "blob")
	f.call("GET /users/@me/guilds").ok("0.id", f.guild)
	events := f.listen(emulator.IntentGuilds | emulator.IntentMessages)

	f.call("DELETE /users/@me$g").ok()
	must(f.client.Post("unheard"))
	f.heard(events, "GUILD_DELETE", "id", f.guild, "unavailable", "<absent>")
	f.call("GET $g").fails(404, 10004)
	f.call("GET $c").fails(403, 50001)

	f.ok(f.AddMember(f.guild, f.Bot().ID))
	f.heard(events, "GUILD_CREATE", "members.#", 1, "member_count", 3, "roles.#", 2)
}

func TestTheApplication(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{DisallowedIntents: emulator.IntentMembers | emulator.IntentPresences})
	f.call("GET /applications/@me").ok("owner.id", f.Owner().ID, "team", nil, "flags", 1<<19)
	f.ok(f.SetTeam(emulator.TeamMember{UserID: f.ann.ID, Invited: true}))
	f.call("GET /oauth2/applications/@me").ok("team.owner_user_id", f.Owner().ID, "team.members.1.membership_state", 1)
	f.call("GET /users/@me").ok("bot", true)
	f.call("GET /users/%s", f.ann.ID).ok("username", "ann")
	f.call("GET $g/members").fails(403, 50001)
	f.call("GET /gateway/bot").ok("url", f.call("GET /gateway").ok().at("url"), "shards", 1, "session_start_limit.remaining", 1000)
}

func TestSnapshotsShowTheWorldAndStayAsTheyWere(t *testing.T) {
	f := start(t)
	f.role(emulator.Role{Name: "Low"})
	f.role(emulator.Role{Name: "High", Position: 200})
	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.ann.ID, Deny: emulator.AddReactions}))
	before, _ := f.Guild(f.guild)
	var ranked []string
	for _, role := range before.Roles {
		ranked = append(ranked, role.Name)
	}
	f.equal(ranked, []string{"High", "Bot", "Low", "@everyone"})

	f.ok(f.UpdateChannel(f.general, func(c *emulator.Channel) { c.Name, c.Overwrites[0].Deny = "lobby", 0 }))
	channel, _ := f.Channel(f.general)
	f.equal(channel.Name, "lobby")
	f.equal(f.Guilds()[0].Channels[0], channel)
	f.equal(before.Channels[0].Overwrites[0].Deny, emulator.AddReactions)

	f.ok(f.Ban(f.guild, f.ann.ID, "spam"))
	reason, _ := f.Banned(f.guild, f.ann.ID)
	user, _ := f.User(f.ann.ID)
	f.equal([]any{reason, user, len(f.Members(f.guild))}, []any{"spam", f.ann, 2})
	f.refused(f.GrantRole(f.guild, f.Owner().ID, 7), "no assignable role with the ID 7")
	f.refused(f.RemoveMember(f.guild, f.Owner().ID), "owner cannot leave")
}
