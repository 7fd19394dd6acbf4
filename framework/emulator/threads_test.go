package emulator_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func (f *fixture) addChannel(spec emulator.Channel) emulator.Channel {
	return must(f.AddChannel(f.guild, spec))
}

func (f *fixture) botLoses(p emulator.Permissions) {
	f.ok(f.UpdateRole(f.guild, f.botRole, func(r *emulator.Role) { r.Permissions &^= p }))
}

func (f *fixture) botGains(p emulator.Permissions) {
	f.ok(f.UpdateRole(f.guild, f.botRole, func(r *emulator.Role) { r.Permissions |= p }))
}

func TestAThreadIsPrivateByDefault(t *testing.T) {
	f := start(t)
	events := f.listen(emulator.IntentGuilds | emulator.IntentMembers)
	id := f.call(`POST $c/threads {"name":"a","auto_archive_duration":60,"rate_limit_per_user":5,"invitable":false}`).
		ok("type", 12, "thread_metadata.auto_archive_duration", 60, "rate_limit_per_user", 5, "thread_metadata.invitable", false).id("id")
	f.heard(events, "THREAD_CREATE THREAD_MEMBERS_UPDATE", "added_members.0.user_id", f.Bot().ID)
	ann := f.As(f.ann.ID, id)
	f.refused(errOf(ann.Post("x")), "cannot see")
	f.call("GET /channels/%s/thread-members/%s", id, f.ann.ID).fails(404, 10007)

	f.call("PUT /channels/%s/thread-members/%s", id, f.ann.ID).ok()
	f.heard(events, "THREAD_MEMBERS_UPDATE", "member_count", 2, "added_members.0.member.user.username", "ann")
	f.call("GET /channels/%s/thread-members/%s?with_member=true", id, f.ann.ID).ok("member.user.username", "ann")
	f.call("GET /channels/%s/thread-members", id).ok("#", 2)
	f.call("GET /channels/%s/thread-members?with_member=true&limit=1&after=%s", id, f.Bot().ID).ok("#", 1, "0.user_id", f.ann.ID)
	must(ann.Post("x"))
	f.refused(errOf(ann.Post("y")), "slowmode")
	f.Skip(5 * time.Second)
	must(ann.Post("y"))
	f.refused(ann.AddToThread(f.member("bob").ID), "Missing Permissions")

	f.call("DELETE /channels/%s/thread-members/%s", id, f.ann.ID).ok()
	f.refused(errOf(ann.Post("x")), "cannot see")
	f.call("DELETE /channels/%s/thread-members/@me", id).ok()
	f.equal(len(f.ThreadMembers(id)), 0)
}

func TestTheBotSeesAPrivateThreadAsMemberOrModerator(t *testing.T) {
	f := start(t)
	f.botLoses(emulator.ManageThreads)
	events := f.listen(emulator.IntentGuilds)
	first, second := must(f.client.StartPrivateThread("a")).ID, must(f.client.StartPrivateThread("b")).ID
	f.heard(events, "")
	f.call("PUT /channels/%s/thread-members/@me", first).fails(403, 50001)
	must(f.As(f.ann.ID, first).Post("<@" + f.Bot().ID.String() + ">"))
	f.heard(events, "THREAD_CREATE THREAD_MEMBERS_UPDATE")
	f.call("GET $g/threads/active").ok("threads.#", 1, "members.0.id", first)
	f.botGains(emulator.ManageThreads)
	f.heard(events, "GUILD_ROLE_UPDATE THREAD_LIST_SYNC", "threads.1.id", second)
}

func TestArchivingAndLocking(t *testing.T) {
	f := start(t)
	f.botLoses(emulator.ManageChannels)
	said := must(f.client.Post("x")).ID
	events := f.listen(emulator.IntentGuilds)
	id := must(f.client.StartThread(said, "a")).ID
	f.heard(events, "THREAD_CREATE", "newly_created", true, "owner_id", f.ann.ID)
	f.call("GET $c/messages/%s", said).ok("thread.id", id, "flags", 32)
	f.call("GET /channels/%s/messages", id).ok("0.type", 21, "0.referenced_message.content", "x")
	f.call("PUT /channels/%s/thread-members/@me", id).ok()

	f.call(`PATCH /channels/%s {"archived":true}`, id).ok("thread_metadata.archived", true)
	f.call(`PATCH /channels/%s {"name":"b"}`, id).fails(400, 50083)
	events.take()
	ann := f.As(f.ann.ID, id)
	must(f.AddCommand(0, emulator.Command{Name: "close", Description: "Close"}))
	f.refused(errOf(ann.Slash("close", nil)), "archived")
	must(ann.Post("back"))
	f.heard(events, "THREAD_UPDATE THREAD_MEMBER_UPDATE")
	f.call(`PATCH /channels/%s {"locked":true}`, id).ok("thread_metadata.locked", true, "message_count", 1)
	f.refused(errOf(ann.Post("x")), "locked")
	f.refused(ann.EditThread(func(c *emulator.Channel) { c.Locked = false }), "locked")

	f.call(`PATCH /channels/%s {"locked":false}`, id).ok()
	f.botLoses(emulator.ManageThreads)
	f.call(`PATCH /channels/%s {"archived":true}`, id).fails(403, 50013)
	f.call("DELETE /channels/%s", id).fails(403, 50013)
	f.ok(ann.EditThread(func(c *emulator.Channel) { c.Archived = true }))
	f.call(`PATCH /channels/%s {"archived":false}`, id).ok()
}

func TestArchivedThreadsAreListedNewestFirst(t *testing.T) {
	f := start(t)
	var ids []emulator.ID
	for _, kind := range []emulator.ChannelType{emulator.ChannelThread, emulator.ChannelThread, emulator.ChannelThread, emulator.ChannelPrivateThread} {
		ids = append(ids, f.addChannel(emulator.Channel{Name: "t", Type: kind, ParentID: f.general}).ID)
	}
	for _, i := range []int{2, 0, 1, 3} {
		f.Skip(time.Second)
		f.call(`PATCH /channels/%s {"archived":true}`, ids[i]).ok()
	}
	first := f.call("GET $c/threads/archived/public?limit=2").ok("threads.0.id", ids[1], "threads.1.id", ids[0], "has_more", true)
	f.call("GET $c/threads/archived/public?before=%s", url.QueryEscape(first.at("threads.1.thread_metadata.archive_timestamp"))).
		ok("threads.#", 1, "threads.0.id", ids[2], "has_more", false)
	f.call("GET $c/threads/archived/private").ok("threads.#", 1)
	f.call("GET $c/users/@me/threads/archived/private").ok("threads.#", 0)
	f.ok(f.AddThreadMember(ids[3], f.Bot().ID))
	f.call("GET $c/users/@me/threads/archived/private").ok("threads.0.id", ids[3])
	f.botLoses(emulator.ManageThreads)
	f.call("GET $c/threads/archived/private").fails(403, 50013)
}

func TestForums(t *testing.T) {
	f := start(t)
	made := f.call(`POST $g/channels {"name":"help","type":15,"available_tags":[{"name":"bug","emoji_name":"🐛"},{"name":"solved","moderated":true}]}`).ok()
	forum, bug, solved := made.id("id"), made.id("available_tags.0.id"), made.id("available_tags.1.id")
	f.call(`PATCH /channels/%s {"flags":16}`, forum).ok()
	ann, events := f.As(f.ann.ID, forum), f.listen(emulator.IntentGuilds|emulator.IntentMessages)
	f.refused(errOf(ann.Post("x")), "non-text")
	f.refused(errOf(ann.StartPost(emulator.ForumPost{Title: "a", Content: "b"})), "tag is required")
	f.refused(errOf(ann.StartPost(emulator.ForumPost{Title: "a", Content: "b", Tags: []string{"solved"}})), "Missing Permissions")
	f.refused(errOf(ann.StartPost(emulator.ForumPost{Title: "a", Tags: []string{"bug"}})), "empty")
	post := must(ann.StartPost(emulator.ForumPost{Title: "It crashes", Content: "b", Tags: []string{"bug"}})).ID
	f.heard(events, "THREAD_CREATE MESSAGE_CREATE", "id", post, "channel_id", post)

	f.call(`PATCH /channels/%s {"applied_tags":["%s","%s"],"flags":2}`, post, bug, solved).ok("applied_tags.#", 2, "flags", 2)
	other := f.call(`POST /channels/%s/threads {"name":"Mine","applied_tags":["%s"],"message":{"content":"c"}}`, forum, bug).ok("type", 11, "message.content", "c").id("id")
	f.call(`PATCH /channels/%s {"flags":2}`, other).fails(400, 30047)
	f.call(`PATCH /channels/%s {"applied_tags":["1"]}`, other).fails(404, 10087)
	f.call("GET /channels/%s/threads/search?tag=%s", forum, bug).ok("total_results", 2, "threads.0.id", other)
	f.call("GET /channels/%s/threads/search?name=crashes&archived=false", forum).ok("total_results", 1, "threads.0.id", post)

	f.call(`PATCH /channels/%s {"available_tags":[{"id":"%s","name":"done"}]}`, forum, solved).ok("available_tags.0.id", solved)
	f.call("GET /channels/%s", post).ok("applied_tags", []emulator.ID{solved})
}

func TestDeletingAThread(t *testing.T) {
	f := start(t)
	thread := must(f.client.StartThread(0, "aside")).ID
	events := f.listen(emulator.IntentGuilds)
	f.call("DELETE /channels/%s", thread).ok()
	f.heard(events, "THREAD_DELETE", "id", thread, "parent_id", f.general)
}
