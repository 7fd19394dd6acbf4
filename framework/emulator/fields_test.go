package emulator_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAFieldThatIsNotAppliedIsUncovered(t *testing.T) {
	f := start(t)
	f.call(`POST $c/messages {"content":"hi","shared_client_theme":{"base_mix":1,"colors":["FFFFFF"],"gradient_angle":0}}`).fails(404, 0)
	f.violated(emulator.Uncovered, "the field shared_client_theme")
	f.call(`POST $c/messages {"embeds":[{"title":"a"},{"title":"b","footer":{"text":"c","blink":true}}]}`).fails(404, 0)
	f.violated(emulator.Uncovered, "the field embeds.1.footer.blink")
	f.equal(len(f.Messages(0, f.general)), 0)
}

func TestEmptyAndIgnoredFieldsPass(t *testing.T) {
	f := start(t)
	f.post(`{"shared_client_theme":null,"other":{"a":[],"b":0},"embeds":[{"title":"a","provider":{"name":"b"}}]}`)
}

func TestAnEmptyFieldThatWouldSwitchSomethingOffIsUncovered(t *testing.T) {
	f := start(t)
	f.call(`PATCH /applications/@me {"interactions_endpoint_url":null,"flags":0}`).fails(404, 0)
	f.violated(emulator.Uncovered, "the field flags, interactions_endpoint_url")
}

func TestAnEditAsDiscordgoWritesItPasses(t *testing.T) {
	f := start(t)
	id := f.post(`{"content":"a"}`)
	f.call(`PATCH $c/messages/%s {"content":"b","ID":"%s","Channel":"%s"}`, id, id, f.general).ok("content", "b")
}

func TestAQueryOrBodyThatIsNotReadIsUncovered(t *testing.T) {
	f := start(t)
	f.call("GET $c/messages?limit=5&colour=red").fails(404, 0)
	f.violated(emulator.Uncovered, "the query parameter colour")
	f.call(`POST $c/typing {"speed":3}`).ok()
	f.violated(emulator.Uncovered, "the field speed")
}

func TestAnIDMayBeANumber(t *testing.T) {
	f := start(t)
	first := f.post(`{"content":"a"}`)
	f.call(`POST $c/messages {"content":"b","message_reference":{"message_id":%s,"channel_id":%s}}`, first, f.general).
		ok("message_reference.message_id", first)
}
