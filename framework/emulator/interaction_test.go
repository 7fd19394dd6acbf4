package emulator_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAnInteractionIsAcknowledgedOnce(t *testing.T) {
	f := start(t)
	i := f.ping()
	f.call("POST "+webhook(i)+` {"content":"early"}`).fails(404, 10015)
	f.violated(emulator.NotAcknowledged, "/webhooks/")
	f.respond(i, `{"type":4,"data":{"content":""}}`).fails(400, 50006)
	f.respond(i, `{"type":4,"data":{"content":"`+strings.Repeat("x", 2001)+`"}}`).invalid("data.content")
	f.respond(i, `{"type":7,"data":{"content":"x"}}`).invalid("type")

	f.respond(i, `{"type":4,"data":{"content":"pong"}}`).ok("resource.message.type", 20, "resource.message.interaction_metadata.user.id", f.ann.ID)
	f.equal(must(i.Answer(f.ctx)).Content, "pong")
	f.equal(i.Outcome().Callback, emulator.CallbackMessage)
	f.respond(i, `{"type":5}`).fails(400, 40060)
	f.violated(emulator.DoubleAcknowledgement, "callback")
	f.equal(len(i.Requests()), 6)
	if transcript := fmt.Sprint(f.Requests(), f.Violations()); strings.Contains(transcript, token(i)) || strings.Contains(transcript, f.Token()) {
		t.Errorf("a token is in %s", transcript)
	}
}

func TestTheDeadlineVoidsTheToken(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{Deadline: time.Millisecond})
	i := f.ping()
	if err := i.Wait(f.ctx); !errors.Is(err, emulator.ErrNoAnswer) {
		t.Fatal(err)
	}
	f.respond(i, `{"type":5}`).fails(404, 10062)
	f.violated(emulator.LateAcknowledgement, "")
	f.call("POST "+webhook(i)+` {"content":"x"}`).fails(404, 10015)
}

func TestATokenLastsFifteenMinutes(t *testing.T) {
	f := start(t)
	i := f.ping()
	f.respond(i, `{"type":4,"data":{"content":"x"}}`).ok()
	f.Skip(10 * time.Minute)
	f.call("GET " + webhook(i) + "/messages/@original").ok()
	f.Skip(5*time.Minute + time.Second)
	f.call("GET "+webhook(i)+"/messages/@original").fails(401, 50027)
}

func TestTheDeferFixesVisibility(t *testing.T) {
	f := start(t)
	bob := f.member("bob")

	public := f.ping()
	f.respond(public, `{"type":5,"data":{"flags":32768}}`).invalid("data.flags")
	f.respond(public, `{"type":5}`).ok("interaction.response_message_loading", true, "resource", "<absent>")
	f.call("POST "+webhook(public)+` {"content":"secret","flags":64}`).ok("flags", 0)
	f.violated(emulator.VisibilityIgnored, "is public")
	aside := f.call("POST "+webhook(public)+` {"content":"aside","flags":64}`).ok("flags", 64).id("id")

	private := f.ping()
	f.respond(private, `{"type":5,"data":{"flags":64}}`).ok()
	f.equal(private.Messages()[0].Loading(), true)
	f.call("PATCH "+webhook(private)+`/messages/@original {"content":"done","flags":0}`).ok("flags", 64)

	f.equal(texts(f.Messages(f.ann.ID, f.general)), "secret aside done")
	f.equal(texts(f.Messages(bob.ID, f.general)), "secret")
	f.equal(texts(f.MessagesBefore(f.ann.ID, f.general, private.ID, 1)), "aside")
	f.call("GET $c/messages/%s", aside).fails(404, 10008)
	f.call("DELETE "+webhook(private)+"/messages/%s", aside).fails(404, 10008)
	f.call("DELETE "+webhook(public)+"/messages/%s", aside).ok()
	f.equal(texts(public.Messages()), "secret")
}

func texts(messages []emulator.Message) string {
	var all []string
	for _, m := range messages {
		all = append(all, m.Text())
	}
	return strings.Join(all, " ")
}

func TestAClickUpdatesItsMessage(t *testing.T) {
	f := start(t)
	host := f.post(withComponents(row(button("a"))))

	first := must(f.client.Click(host, "a"))
	f.has(first.Payload(), "data.custom_id", "a", "data.component_type", 2, "data.id", 2, "message.id", host, "member.user.id", f.ann.ID)
	f.respond(first, `{"type":7,"data":{"content":"one"}}`).ok("resource.message.components.#", 1)

	second := must(f.client.Click(host, "a"))
	f.respond(second, `{"type":6}`).ok()
	f.equal(len(second.Messages()), 0)
	f.call("POST "+webhook(second)+` {"content":"new","flags":64}`).ok("interaction_metadata.interacted_message_id", host)
	f.call("PATCH "+webhook(second)+`/messages/@original {"content":"two","components":[]}`).ok("id", host)
	f.equal(texts(second.Messages()), "new two")
	f.refused(errOf(f.client.Click(host, "a")), "no component")
}

func TestOnlyWhatIsShownCanBeUsed(t *testing.T) {
	f := start(t)
	bob := f.As(f.member("bob").ID, f.general)
	i := f.ping()
	f.respond(i, `{"type":4,"data":{"flags":64,"components":[`+
		row(button("a"), `{"type":2,"style":1,"label":"Off","custom_id":"off","disabled":true}`)+","+
		row(`{"type":3,"custom_id":"menu","max_values":2,"options":[{"label":"X","value":"x","emoji":{"name":"👍"}},{"label":"Y","value":"y"}]}`)+","+
		row(`{"type":7,"custom_id":"who","max_values":2}`)+","+row(`{"type":8,"custom_id":"where","channel_types":[2]}`)+`]}}`).ok()
	m := i.Messages()[0].ID

	f.refused(errOf(bob.Click(m, "a")), "sees no message")
	f.refused(errOf(f.client.Click(m, "off")), "disabled")
	f.refused(errOf(f.client.Click(m, "menu")), "not a button")
	f.refused(errOf(f.client.Select(m, "menu")), "1 to 2 values")
	f.refused(errOf(f.client.Select(m, "menu", "z")), "not among")
	f.refused(errOf(f.client.Select(m, "menu", "x", "x")), "twice")
	f.refused(errOf(f.client.Select(m, "where", f.general.String())), "not among")
	f.refused(f.client.React(m, "👍"), "private")

	f.has(must(f.client.Select(m, "menu", "y", "x")).Payload(), "data.values", "[y x]", "data.resolved", "<absent>")
	ann, role := f.ann.ID.String(), f.botRole.String()
	f.has(must(f.client.Select(m, "who", ann, role)).Payload(),
		"data.resolved.users."+ann+".username", "ann", "data.resolved.members."+ann+".user", "<absent>", "data.resolved.roles."+role+".managed", true)
}

func TestAModalWithEveryInput(t *testing.T) {
	f := start(t)
	const options = `"options":[{"label":"A","value":"a","default":true},{"label":"B","value":"b"}]`
	open := func(inputs ...string) *emulator.Interaction {
		for n, input := range inputs {
			inputs[n] = `{"type":18,"label":"L","component":` + input + `}`
		}
		i := must(f.client.Click(f.post(withComponents(row(button("a")))), "a"))
		f.respond(i, `{"type":9,"data":{"custom_id":"form","title":"T","components":[`+strings.Join(inputs, ",")+`]}}`).ok()
		return i
	}

	first := open(`{"type":4,"custom_id":"name","style":1,"max_length":3}`, `{"type":3,"custom_id":"menu",`+options+`}`,
		`{"type":5,"custom_id":"user","required":false}`, `{"type":19,"custom_id":"file"}`, `{"type":23,"custom_id":"agree"}`)
	inputs := emulator.Values{"name": "Ann", "file": emulator.File{Name: "a.txt", Data: []byte("hi")}, "agree": true}
	f.refused(errOf(f.client.Submit(first, nil)), `input "name": it takes 1 to 3`)
	f.refused(errOf(f.client.Submit(first, emulator.Values{"nope": 1})), `"nope"`)
	f.refused(errOf(f.As(f.member("bob").ID, f.general).Submit(first, inputs)), "not opened for bob")
	submitted := must(f.client.Submit(first, inputs))
	payload := doc(submitted.Payload())
	f.has(payload, "type", 5, "message.id", first.MessageID, "data.components.0.component.value", "Ann", "data.components.1.component.values", "[a]",
		"data.components.2.component.values", "[]", "data.components.4.component.value", true)
	file, _ := f.File(payload.id("data.components.3.component.values.0"))
	f.equal(string(file.Data), "hi")
	f.refused(errOf(f.client.Submit(first, inputs)), "already")
	f.respond(submitted, `{"type":9,"data":{}}`).invalid("type")
	f.respond(submitted, `{"type":4,"data":{"content":"ok"}}`).ok("resource.message.interaction_metadata.triggering_interaction_metadata.id", first.ID)

	second := open(`{"type":21,"custom_id":"radio","required":false,`+options+`}`, `{"type":22,"custom_id":"boxes",`+options+`}`)
	f.has(must(f.client.Submit(second, emulator.Values{"radio": nil, "boxes": []string{"a", "b"}})).Payload(),
		"data.components.0.component.value", nil, "data.components.1.component.values", "[a b]")
}

func TestForgedAndRepeatedInteractions(t *testing.T) {
	f := start(t)
	events := f.listen(0)
	forged := must(f.client.Forge(6, 0, map[string]any{"custom_id": "x"}))
	f.heard(events, "INTERACTION_CREATE", "type", 6, "data.custom_id", "x")
	forged.Redeliver()
	f.heard(events, "INTERACTION_CREATE", "id", forged.ID)

	f.client.Tweak = func(payload map[string]any) { payload["channel"] = map[string]any{"type": 99} }
	f.ping()
	f.heard(events, "INTERACTION_CREATE", "channel.type", 99, "attachment_size_limit", 20<<20)
	f.ok(f.Dispatch(0, "NEW_THING", []byte(`{"a":1}`)))
	f.heard(events, "NEW_THING", "a", 1)
	f.refused(f.Dispatch(0, "BROKEN", []byte("{")), "not JSON")
	events.detach()
	f.ping()
	f.heard(events, "")
}
