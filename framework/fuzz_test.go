package framework_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// sharedBot lets one bot serve all of a fuzz test's inputs, while its failures go to the input that caused them.
type sharedBot struct{ testing.TB }

func (s *sharedBot) use(t *testing.T) {
	t.Helper()
	outer := s.TB
	s.TB = t
	t.Cleanup(func() { s.TB = outer })
}

func FuzzCustomID(f *testing.F) {
	shared := &sharedBot{f}
	b := bottest.New(shared, buttonPlugin(always(framework.Policy{}), framework.Button(echoNote)))
	post := b.Owner().Slash("post")
	genuine := post.Component("A").CustomID
	for _, seed := range []string{"", "\x00", strings.ToUpper(genuine), "{" + genuine + "}", "urn:uuid:" + genuine, strings.ReplaceAll(genuine, "-", ""), genuine[:35] + "%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, customID string) {
		shared.use(t)
		if customID == genuine || customID == post.Component("B").CustomID {
			t.Skip()
		}
		forgeClick(b.Owner(), post, customID).WantPrivate().WantContains("expired")
	})
}

func FuzzOptions(f *testing.F) {
	shared := &sharedBot{f}
	b := bottest.New(shared, pluginOf(framework.Slash("strict", "d", func(ctx context.Context, e slash, o strict) error {
		if o.Text == "" || utf8.RuneCountInString(o.Text) > 3 || o.Count != nil && *o.Count < 1 ||
			o.Colour != nil && *o.Colour != "red" && *o.Colour != "blue" || o.Member != nil {
			return e.Say(ctx, "the handler saw values that break the declaration")
		}
		return nil
	})))
	f.Add("count", uint8(4), `5`)
	f.Add("count", uint8(4), `"5"`)
	f.Add("count", uint8(4), `1e3`)
	f.Add("colour", uint8(3), `"red"`)
	f.Add("member", uint8(6), `{"id":1}`)
	f.Add("wait", uint8(3), `"99999999d"`)
	f.Add("text", uint8(1), `null`)
	f.Fuzz(func(t *testing.T, name string, kind uint8, value string) {
		if !json.Valid([]byte(value)) {
			t.Skip()
		}
		shared.use(t)
		options := []map[string]any{option(name, int(kind), json.RawMessage(value)), option("text", 3, "ok")}
		answer := b.Owner().Forge(emulator.CommandInteraction, nil, map[string]any{"type": 1, "name": "strict", "options": options})
		if strings.Contains(answer.WantPrivate().Text(), "went wrong") {
			t.Error("bad input was taken for a fault of the bot's")
		}
	})
}
