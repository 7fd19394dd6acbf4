package emulator_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAWebhooksLife(t *testing.T) {
	f := start(t)
	other, events := f.addChannel(emulator.Channel{Name: "other"}).ID, f.listen(emulator.IntentWebhooks)
	f.call(`POST $c/webhooks {"name":"My Discord hook"}`).invalid("name")
	made := f.call(`POST $c/webhooks {"name":"Mirror"}`).ok("application_id", f.Bot().ID)
	path := "/webhooks/" + made.at("id")
	secret := path + "/" + made.at("token")
	f.call("GET $c/webhooks").ok("0.name", "Mirror")
	f.call(`PATCH %s {"channel_id":"%s"}`, path, other).ok("channel_id", other)
	f.call(`PATCH %s {"name":"Echo"}`, secret).ok("name", "Echo", "user", "<absent>")
	f.call("GET $g/webhooks").ok("#", 1, "0.name", "Echo")
	f.call("GET %s/wrong", path).fails(401, 50027)

	f.botLoses(emulator.ManageWebhooks)
	f.call("GET %s", path).ok("user.id", f.Bot().ID)
	f.call("DELETE %s", path).fails(403, 50013)
	f.call("DELETE %s", secret).ok()
	f.call("GET %s", secret).fails(404, 10015)
	f.heard(events, "WEBHOOKS_UPDATE WEBHOOKS_UPDATE WEBHOOKS_UPDATE WEBHOOKS_UPDATE WEBHOOKS_UPDATE", "channel_id", other)
}

func hookPath(w emulator.Webhook) string { return "/webhooks/" + w.ID.String() + "/" + w.Token }

func TestWebhookMessages(t *testing.T) {
	f := start(t)
	w, events := must(f.AddWebhook(f.general, "Hook")), f.listen(emulator.IntentMessages)
	f.equal(f.call(`POST %s {"content":"@everyone","components":[%s]}`, hookPath(w), row(button("a"))).status, 204)
	f.heard(events, "MESSAGE_CREATE", "webhook_id", w.ID, "author.username", "Hook", "member", "<absent>", "mention_everyone", false, "components.#", 0)
	f.call(`POST %s?with_components=true %s`, hookPath(w), withComponents(row(button("a")))).invalid("components")

	id := f.call(`POST %s?wait=true {"content":"a","username":"ann","avatar_url":"https://example.com/a.png"}`, hookPath(w)).ok("author.username", "ann").id("id")
	f.equal(f.message(id).AvatarURL, "https://example.com/a.png")
	f.call(`PATCH %s/messages/%s {"content":"b"}`, hookPath(w), id).ok()
	f.call("GET %s/messages/%s", hookPath(w), id).ok("content", "b")
	f.call("DELETE %s/messages/%s", hookPath(w), f.post(`{"content":"x"}`)).fails(404, 10008)
	f.call("DELETE %s/messages/%s", hookPath(w), id).ok()
	f.call(`POST %s/slack {"text":"From Slack"}`, hookPath(w)).ok()
	f.call("GET $c/messages").ok("#", 3, "0.content", "From Slack")
}

func TestAWebhookPostsInAForum(t *testing.T) {
	f := start(t)
	path := hookPath(must(f.AddWebhook(f.addChannel(emulator.Channel{Name: "f", Type: emulator.ChannelForum}).ID, "Hook")))
	f.call(`POST %s {"content":"a"}`, path).fails(400, 220001)
	post := f.call(`POST %s?wait=true {"content":"a","thread_name":"News"}`, path).ok().id("channel_id")
	f.call(`POST %s?thread_id=%s {"content":"b"}`, path, post).ok()
	f.call(`POST %s?thread_id=%s {"content":"b"}`, path, f.general).fails(404, 10003)
	f.call("GET /channels/%s", post).ok("name", "News", "message_count", 1)
}

func TestAWebhooksTokenReadsIt(t *testing.T) {
	f := start(t)
	hook := f.call(`POST $c/webhooks {"name":"hook"}`).ok()
	f.call("GET /webhooks/%s/%s", hook.at("id"), hook.at("token")).ok("name", "hook")
	f.call("GET /webhooks/%s/wrong", hook.at("id")).fails(401, 50027)
}
