package emulator_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestRepliesAndForwards(t *testing.T) {
	f := start(t)
	first := f.call(`POST $c/messages {"content":"a","tts":true}`).ok("tts", false).id("id")
	events := f.listen(emulator.IntentMessages | emulator.IntentMessageContent)
	reply := must(f.client.Reply(first, "b")).ID
	f.heard(events, "MESSAGE_CREATE", "type", 19, "referenced_message.content", "a", "mentions.0.member.roles.0", f.botRole)
	f.call("DELETE $c/messages/%s", first).ok()
	f.call("GET $c/messages/%s", reply).ok("referenced_message", nil)

	elsewhere := f.addChannel(emulator.Channel{Name: "quotes"}).ID
	forward := must(f.As(f.ann.ID, elsewhere).Forward(reply)).ID
	f.ok(f.client.Edit(reply, "c"))
	f.heard(events, "MESSAGE_DELETE MESSAGE_CREATE MESSAGE_UPDATE", "content", "c")
	f.call("GET /channels/%s/messages/%s", elsewhere, forward).ok("message_snapshots.0.message.content", "b", "message_reference.type", 1, "content", "")
	f.call(`POST $c/messages {"message_reference":{"type":1,"message_id":"%s"}}`, reply).invalid("message_reference.channel_id")
}

func TestOnlyModeratorsTouchTheMessagesOfOthers(t *testing.T) {
	f := start(t)
	said, bob := must(f.client.Post("a")).ID, f.As(f.member("bob").ID, f.general)
	f.refused(bob.Edit(said, "b"), "another user")
	f.refused(bob.Delete(said), "Missing Permissions")
	f.call(`PATCH $c/messages/%s {"flags":4}`, said).ok("flags", 4, "edited_timestamp", nil)
	f.ok(f.As(f.Owner().ID, f.general).Delete(said))
	entry := f.AuditLog(f.guild)[0]
	f.equal([]any{entry.Action, entry.UserID, entry.TargetID}, []any{emulator.AuditAction(72), f.Owner().ID, f.ann.ID})
}

func TestPins(t *testing.T) {
	f := start(t)
	a, b := f.post(`{"content":"a"}`), f.post(`{"content":"b"}`)
	events := f.listen(emulator.IntentGuilds | emulator.IntentMessages)
	f.refused(f.client.Pin(a), "Missing Permissions")
	f.call("PUT $c/messages/pins/%s", b).ok()
	f.heard(events, "MESSAGE_UPDATE CHANNEL_PINS_UPDATE MESSAGE_CREATE", "type", 6, "message_reference.message_id", b)
	f.call("PUT $c/pins/%s", a).ok()
	page := f.call("GET $c/messages/pins?limit=1").ok("items.0.message.id", a, "items.0.message.pinned", true, "has_more", true)
	f.call("GET $c/messages/pins?before=%s", url.QueryEscape(page.at("items.0.pinned_at"))).ok("items.#", 1, "items.0.message.id", b)
	f.call("GET $g/messages/search?pinned=true&content=A").ok("total_results", 1, "messages.0.0.id", a)
	f.call("DELETE $c/messages/pins/%s", a).ok()
	f.call("GET $c/pins").ok("#", 1)
	f.ok(f.DeleteMessages(b))
	f.call("GET $c/pins").ok("#", 0)
}

func TestPolls(t *testing.T) {
	f := start(t)
	const poll = `{"poll":{"question":{"text":"Tea?"},"answers":[{"poll_media":{"text":"Yes"}},{"poll_media":{"text":"No"}}],"duration":2}}`
	first, second, events := f.post(poll), f.post(poll), f.listen(emulator.IntentPolls)
	f.ok(f.client.Vote(first, "Yes"))
	f.ok(f.client.Vote(first, "No"))
	f.heard(events, "MESSAGE_POLL_VOTE_ADD MESSAGE_POLL_VOTE_REMOVE MESSAGE_POLL_VOTE_ADD", "answer_id", 2)
	f.refused(f.client.Vote(first, "Yes", "No"), "one answer")
	f.call("GET $c/polls/%s/answers/2", first).ok("users.0.id", f.ann.ID)
	f.call(`PATCH $c/messages/%s {"content":"x"}`, first).fails(400, 520003)
	f.call("POST $c/polls/%s/expire", first).ok("poll.results.is_finalized", true, "poll.results.answer_counts.0.id", 2)
	f.refused(f.client.Vote(first, "Yes"), "expired")
	f.call("GET $c/messages").ok("0.type", 46, "0.embeds.0.fields.4.value", "No")
	f.Skip(2 * time.Hour)
	f.equal(f.message(second).Poll.Ended, true)
}

func TestFilesThatEmbedsUseAreLeftOutAndStillRemovable(t *testing.T) {
	f := start(t)
	id := f.upload("POST", "/messages", `{"embeds":[{"image":{"url":"attachment://a.png"}}]}`, "a.png", nil).ok("attachments.#", 0).id("id")
	f.call(`PATCH $c/messages/%s {"attachments":[{"id":"%s","description":"alt"}]}`, id, f.message(id).Attachments[0].ID).ok()
	f.equal(f.message(id).Attachments[0].Description, "alt")
	f.call(`PATCH $c/messages/%s {"attachments":[]}`, id).ok()
	f.equal(len(f.message(id).Attachments), 0)
}

func TestAShortInputHoldsNoLineBreak(t *testing.T) {
	f := start(t)
	const modal = `{"type":9,"data":{"custom_id":"m","title":"T","components":[{"type":18,"label":"L","component":{"type":4,"custom_id":"a","style":%d,"value":"a\nb"}}]}}`
	i := f.ping()
	f.respond(i, fmt.Sprintf(modal, 1)).invalid("data.components.0.component.value")
	f.respond(i, fmt.Sprintf(modal, 2)).ok()
}

func TestWaitReturnsOnlyOnceTheBotHasItsAnswer(t *testing.T) {
	for name, body := range map[string]string{
		"modal":  `{"type":9,"data":{"custom_id":"m","title":"T","components":[{"type":10,"content":"x"}]}}`,
		"button": `{"type":4,"data":` + withComponents(row(button("a"))) + `}`,
	} {
		t.Run(name, func(t *testing.T) { wantHandOver(t, body) })
	}
}

func wantHandOver(t *testing.T, body string) {
	f := start(t)
	i, api := f.ping(), must(url.Parse(f.URL()))
	conn := must(new(net.Dialer).DialContext(f.ctx, "tcp", api.Host))
	defer conn.Close()
	must(fmt.Fprintf(conn, "POST %s/interactions/%s/%s/callback HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		api.Path, i.ID, token(i), len(body), body))
	f.ok(i.Wait(f.ctx))
	f.equal(len(i.Requests()), 1) // it is logged just before it is answered
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	f.ok(err)
	defer response.Body.Close()
	f.equal([]any{response.StatusCode, response.Close}, []any{204, true})
}

func TestTypingIsHeard(t *testing.T) {
	f := start(t)
	events := f.listen(emulator.IntentTyping)
	f.ok(f.client.Type())
	f.heard(events, "TYPING_START", "user_id", f.ann.ID, "channel_id", f.general)
}

func TestTheOlderPinRoutes(t *testing.T) {
	f := start(t)
	id := f.post(`{"content":"x"}`)
	f.call("PUT $c/pins/%s", id).ok()
	f.call("GET $c/pins").ok("0.id", id)
	f.call("DELETE $c/pins/%s", id).ok()
	f.call("GET $c/pins").ok("#", 0)
}
