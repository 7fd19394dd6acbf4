package emulator_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func v2(components ...string) string {
	return `{"flags":32768,"components":[` + strings.Join(components, ",") + `]}`
}

func display(text string) string { return `{"type":10,"content":"` + text + `"}` }

func TestMessageLimits(t *testing.T) {
	f := start(t)
	long := func(n int) string { return strings.Repeat("é", n) }
	embed := func(n int) string { return `{"description":"` + long(n) + `"}` }
	for _, c := range [][2]string{
		{"content", `{"content":"` + long(2001) + `"}`},
		{"content", `{"content":"x","flags":32768}`},
		{"nonce", `{"content":"x","nonce":"` + long(26) + `"}`},
		{"embeds", `{"embeds":[` + embed(3000) + "," + embed(3001) + `]}`},
		{"embeds.0.description", `{"embeds":[` + embed(4097) + `]}`},
		{"embeds.0.timestamp", `{"embeds":[{"title":"t","timestamp":"9999-12-31T23:59:59-01:00"}]}`},
		{"allowed_mentions", `{"content":"x","allowed_mentions":{"parse":["users"],"users":["1"]}}`},
		{"components.0.type", withComponents(display("x"))},
		{"components.0.components.1.custom_id", withComponents(row(button("a"), button("a")))},
		{"components.0.components.0.custom_id", withComponents(row(button(long(101))))},
		{"components.0.components", withComponents(row(button("a"), `{"type":5,"custom_id":"b"}`))},
		{"components.0.components.0.url", withComponents(row(`{"type":2,"style":5,"label":"x","url":"javascript:x"}`))},
		{"components.0.components.0.emoji.name", withComponents(row(`{"type":2,"style":1,"custom_id":"a","emoji":{"name":":+1:"}}`))},
		{"components.0.components.0.options", withComponents(row(`{"type":3,"custom_id":"a","max_values":2,"options":[{"label":"a","value":"a"}]}`))},
		{"components", v2(display(long(2000)), display(long(2001)))},
		{"components", v2(`{"type":17,"components":[` + strings.Join(slices.Repeat([]string{display("x")}, 40), ",") + `]}`)},
		{"components.0.accessory", v2(`{"type":9,"components":[` + display("x") + `]}`)},
		{"components.0.file.url", v2(`{"type":13,"file":{"url":"attachment://none"}}`)},
	} {
		f.call("POST $c/messages %s", c[1]).invalid(c[0])
	}
	f.call(`POST $c/messages {"content":" "}`).fails(400, 50006)
	f.call(`POST $c/messages {`).fails(400, 50109)
	f.equal(len(f.Messages(0, f.general)), 0)
	f.post(`{"content":"` + long(2000) + `","embeds":[` + embed(3000) + "," + embed(3000) + `]}`)
}

func TestEditsChangeOnlyWhatTheyName(t *testing.T) {
	f := start(t)
	id := f.post(`{"content":"a","embeds":[{"title":"t","fields":[{"name":"n","value":"v"}]}]}`)
	before := f.message(id)
	f.call(`PATCH $c/messages/%s {"content":"b"}`, id).ok("content", "b", "embeds.0.title", "t")
	f.call(`PATCH $c/messages/%s %s`, id, v2(display("c"))).invalid("content")
	f.call(`PATCH $c/messages/%s {"content":null,"embeds":[],"flags":32768,"components":[%s]}`, id, display("c")).ok()
	f.call(`PATCH $c/messages/%s {"flags":0}`, id).ok("flags", 32768)
	f.equal(f.message(id).Text(), "c")
	f.equal(before.Embeds[0].Title, "t")

	theirs := must(f.client.Post("mine")).ID
	f.call(`PATCH $c/messages/%s {"content":"b"}`, theirs).fails(403, 50005)
}

func TestWhoIsPinged(t *testing.T) {
	f := start(t)
	quiet, open := f.role(emulator.Role{}), f.role(emulator.Role{Mentionable: true})
	content := fmt.Sprintf(`"content":"<@%s> <@&%s> <@&%s> @everyone"`, f.ann.ID, quiet, open)
	pinged := func(m emulator.Message) string {
		return fmt.Sprint(len(m.Mentions), len(m.MentionRoles), m.MentionEveryone)
	}

	f.equal(pinged(f.message(f.post(`{`+content+`}`))), "1 2 true")
	f.equal(pinged(f.message(f.post(`{`+content+`,"allowed_mentions":{"roles":["`+open.String()+`"]}}`))), "0 1 false")
	silent := f.post(`{` + content + `,"allowed_mentions":{"parse":[]}}`)
	f.equal(f.message(silent).Pings(), false)
	f.call("PATCH $c/messages/%s {%s}", silent, content).ok("mention_everyone", true)

	i := f.ping()
	f.respond(i, `{"type":4,"data":{`+content+`}}`).ok()
	f.equal(pinged(i.Messages()[0]), "1 0 false")

	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.Bot().ID, Deny: emulator.MentionEveryone}))
	f.equal(pinged(f.message(f.post(`{`+content+`}`))), "1 1 false")
	said := must(f.client.Post("hi")).ID
	f.equal(pinged(f.message(f.post(`{"content":"x","message_reference":{"message_id":"`+said.String()+`"}}`))), "1 0 false")
}

func TestANonceIsRememberedForAWhile(t *testing.T) {
	f := start(t)
	const body = `{"content":"x","nonce":"n","enforce_nonce":true}`
	first := f.post(body)
	f.equal(f.post(body), first)
	f.Skip(emulator.NonceWindow + time.Second)
	f.post(body)
	f.post(`{"content":"x","nonce":"n"}`)
	f.equal(len(f.Messages(0, f.general)), 3)
}

func (f *fixture) upload(method, path, payload, name string, data []byte) answer {
	return f.uploadTo(method, "/channels/"+f.general.String()+path, payload, name, data)
}

func (f *fixture) uploadTo(method, path, payload, name string, data []byte) answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	f.ok(form.WriteField("payload_json", payload))
	must(must(form.CreateFormFile("files[0]", name)).Write(data))
	f.ok(form.Close())
	return f.do(method, path, form.FormDataContentType(), body.Bytes())
}

func TestFiles(t *testing.T) {
	f := start(t)
	const media = `{"url":"attachment://a.png"}`
	sent := f.upload("POST", "/messages", v2(`{"type":17,"components":[{"type":13,"file":`+media+`},{"type":14},{"type":12,"items":[{"media":`+media+`}]},`+
		`{"type":9,"components":[`+display("x")+`],"accessory":{"type":11,"media":`+media+`}}]}`), "a.png", []byte("one")).ok("attachments.0.size", 3)
	f.has(sent, "components.0.components.0.file.url", sent.at("attachments.0.url"))
	response, err := f.http.Get(sent.at("attachments.0.url"))
	f.ok(err)
	defer response.Body.Close()
	f.equal(string(must(io.ReadAll(response.Body))), "one")

	path := "/messages/" + f.upload("POST", "/messages", `{}`, "a.txt", nil).ok().at("id")
	f.upload("PATCH", path, `{}`, "b.txt", nil).ok("attachments.#", 2)
	f.upload("PATCH", path, `{"attachments":[{"id":0,"description":"alt"}]}`, "c.txt", nil).ok("attachments.#", 1, "attachments.0.description", "alt")
	f.upload("POST", "/messages", `{}`, "big", make([]byte, 20<<20+1)).fails(413, 40005)
	f.violated(emulator.InvalidBody, "too large")
}

func TestHistoryIsPagedAndDeleted(t *testing.T) {
	f := start(t)
	var ids []emulator.ID
	for n := range 6 {
		ids = append(ids, must(f.client.Post(fmt.Sprint(n))).ID)
	}
	f.call("GET $c/messages?limit=2").ok("#", 2, "0.content", 5)
	f.call("GET $c/messages?limit=2&before=%s", ids[3]).ok("0.content", 2, "1.content", 1)
	f.call("GET $c/messages?limit=2&after=0").ok("0.content", 1, "1.content", 0)
	f.call("GET $c/messages?limit=3&around=%s", ids[3]).ok("0.content", 4, "2.content", 2)
	f.call("GET $c/messages?limit=101").invalid("limit")
	f.call("GET $c/messages/%s", ids[0]).ok("author.id", f.ann.ID)

	events := f.listen(emulator.IntentMessages)
	f.call("DELETE $c/messages/%s", ids[0]).ok()
	f.heard(events, "MESSAGE_DELETE", "id", ids[0], "guild_id", f.guild)
	f.call(`POST $c/messages/bulk-delete {"messages":["%s","%s"]}`, ids[1], ids[2]).ok()
	f.heard(events, "MESSAGE_DELETE_BULK", "ids.#", 2)
	f.ok(f.DeleteMessages(ids[3]))
	f.heard(events, "MESSAGE_DELETE")
	f.Skip(15 * 24 * time.Hour)
	f.call(`POST $c/messages/bulk-delete {"messages":["%s","%s"]}`, ids[4], ids[5]).fails(400, 50034)
	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.guild, Deny: emulator.ReadMessageHistory}))
	f.call("GET $c/messages").ok("#", 0)
}

func TestContentNeedsItsIntent(t *testing.T) {
	f := start(t)
	plain, privileged := f.listen(emulator.IntentMessages), f.listen(emulator.IntentMessages|emulator.IntentMessageContent)
	must(f.client.Post("hi"))
	f.heard(plain, "MESSAGE_CREATE", "content", "", "member.roles", "[]")
	f.heard(privileged, "MESSAGE_CREATE", "content", "hi")
	mention := "<@" + f.Bot().ID.String() + ">"
	must(f.client.Post(mention))
	f.heard(plain, "MESSAGE_CREATE", "content", mention)

	direct := f.listen(emulator.IntentDMMessages)
	must(f.As(f.ann.ID, must(f.OpenDM(f.ann.ID)).ID).Post("psst"))
	f.heard(plain, "")
	f.heard(direct, "MESSAGE_CREATE", "content", "psst")
}

func TestReactions(t *testing.T) {
	f := start(t)
	m := f.post(`{"content":"x"}`)
	path := func(emoji string) string { return fmt.Sprintf("%s/reactions/%s", m, url.PathEscape(emoji)) }
	events := f.listen(emulator.IntentReactions)
	custom := must(f.AddEmoji(f.guild, emulator.Emoji{Name: "blob"}))

	for _, emoji := range []string{"👍", "#️⃣", "🇩🇪", "👩‍👩‍👧", "❤️", "↔️", "renamed:" + custom.ID.String()} {
		f.call("PUT $c/messages/%s/@me", path(emoji)).ok()
		f.heard(events, "MESSAGE_REACTION_ADD", "user_id", f.Bot().ID)
	}
	for _, emoji := range []string{"word", ":+1:", "é", "blob:1"} {
		f.call("PUT $c/messages/%s/@me", path(emoji)).fails(400, 10014)
	}

	bob := f.member("bob")
	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.guild, Deny: emulator.AddReactions}))
	f.refused(f.client.React(m, "🎉"), "Missing Permissions")
	f.ok(f.As(bob.ID, f.general).SuperReact(m, "👍"))
	f.ok(f.client.React(m, "👍"))
	f.ok(f.client.React(m, "👍"))
	f.heard(events, "MESSAGE_REACTION_ADD MESSAGE_REACTION_ADD", "member.user.id", f.ann.ID, "emoji.id", nil)
	f.call("GET $c/messages/%s", m).ok("reactions.0.count", 3, "reactions.0.me", true)
	f.call("GET $c/messages/%s?after=%s", path("👍"), f.Bot().ID).ok("#", 1, "0.id", f.ann.ID)
	f.call("GET $c/messages/%s?type=1", path("👍")).ok("#", 1, "0.id", bob.ID)

	f.ok(f.client.Unreact(m, "👍"))
	f.heard(events, "MESSAGE_REACTION_REMOVE", "member", "<absent>")
	f.refused(f.client.Unreact(m, "👍"), "has not reacted")
	f.call("DELETE $c/messages/%s/%s", path("👍"), bob.ID).ok()
	f.ok(f.DeleteEmoji(f.guild, custom.ID))
	f.call("DELETE $c/messages/%s/@me", path(custom.String())).ok()
	f.heard(events, "MESSAGE_REACTION_REMOVE MESSAGE_REACTION_REMOVE", "emoji.id", custom.ID, "emoji.name", nil)
	f.call("DELETE $c/messages/%s", path("👍")).ok()
	f.equal(len(f.message(m).Reactions), 5)
	f.call("DELETE $c/messages/%s/reactions", m).ok()
	f.heard(events, "MESSAGE_REACTION_REMOVE_EMOJI MESSAGE_REACTION_REMOVE_ALL")

	owner := f.As(f.Owner().ID, f.general)
	for n := range 20 {
		f.ok(owner.React(m, string(rune('😀'+n))))
	}
	f.refused(owner.React(m, "👍"), "Maximum number")
}

func TestOldThingsAreForgotten(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{Retain: 2})
	f.post(`{"content":"panel"}`)
	for n := range 5 {
		f.respond(f.ping(), fmt.Sprintf(`{"type":4,"data":{"content":"%d","flags":64}}`, n)).ok()
	}
	f.equal(texts(f.Messages(f.ann.ID, f.general)), "panel 3 4")
	f.equal(len(f.Interactions(10)), 2)
}
