package emulator_test

import (
	"errors"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

const privateReply = `{"type":4,"data":{"content":"ok","flags":64}}`

func TestAMenuKeepsItsTicksUntilItsMessageIsEdited(t *testing.T) {
	f := start(t)
	m := f.post(withComponents(row(`{"type":3,"custom_id":"s","min_values":0,"max_values":3,"options":[
		{"label":"A","value":"a"},{"label":"B","value":"b"},{"label":"C","value":"c"}]}`)))
	f.respond(must(f.client.Select(m, "s", "a", "b")), privateReply).ok()
	f.equal(errors.Is(errOf(f.client.Select(m, "s", "b", "a")), emulator.ErrSamePick), true)
	f.equal(must(f.As(f.Owner().ID, f.general).Ticks(m, "s")), []string{})

	i := must(f.client.Tick(m, "s", "a", "c"))
	f.has(i.Payload(), "data.values", "[b c]")
	f.respond(i, `{"type":7}`).ok()
	f.equal(must(f.client.Ticks(m, "s")), []string{})

	f.respond(must(f.client.Select(m, "s", "b", "c")), privateReply).ok()
	f.ok(f.client.Reopen())
	f.equal(must(f.client.Ticks(m, "s")), []string{})
}

func TestAUserMenuKeepsItsTicksUntilItIsReplaced(t *testing.T) {
	f := start(t)
	m, ann := f.post(withComponents(row(`{"type":5,"custom_id":"u"}`))), f.ann.ID.String()
	f.respond(must(f.client.Select(m, "u", ann)), `{"type":7}`).ok()
	f.equal(must(f.client.Ticks(m, "u")), []string{ann})
	f.call("PATCH $c/messages/%s %s", m, withComponents(row(`{"type":5,"custom_id":"v"}`))).ok()
	f.equal(must(f.client.Ticks(m, "v")), []string{})
}
