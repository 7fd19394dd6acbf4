package limits_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/limits"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

type check func(*limits.Payload) ([]string, error)

func message(p *limits.Payload) ([]string, error)      { return limits.NewMessage(p, nil) }
func edit(p *limits.Payload) ([]string, error)         { return limits.Edit(p, nil) }
func autocomplete(p *limits.Payload) ([]string, error) { return nil, limits.Autocomplete(p) }

func run(t *testing.T, c check, body string) ([]string, error) {
	t.Helper()
	var p limits.Payload
	if err := codec.Unmarshal([]byte(body), &p); err != nil {
		t.Fatalf("%.200s: %v", body, err)
	}
	return c(&p)
}

// text is n characters that each take four bytes and two UTF-16 units.
func text(n int) string { return strings.Repeat("🌳", n) }

// list repeats item n times, numbering each # in it.
func list(item string) func(int) string {
	return func(n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i+1))
		}
		return strings.Join(items, ",")
	}
}

func row(s string) string { return `{"components":[{"type":1,"components":[` + s + `]}]}` }
func v2(s string) string  { return `{"flags":32768,"components":[` + s + `]}` }
func form(s string) string {
	return `{"custom_id":"m","title":"t","components":[` + s + `]}`
}
func field(s string) string {
	return form(`{"type":18,"label":"l","component":{"custom_id":"f",` + s + `}}`)
}

const (
	aButton = `{"type":2,"style":1,"label":"b","custom_id":"b#"}`
	anEntry = `{"label":"l","value":"v#"}`
	aText   = `{"type":10,"content":"x"}`
)

func TestEachLimitIsExact(t *testing.T) {
	const inRow, inLabel = "components[0].components[0].", "components[0].component."
	for _, c := range []struct {
		check check
		body  string
		fill  func(int) string
		limit int
		want  string
	}{
		{message, `{"content":"%s"}`, text, 2000, "content is 2,001 characters; the limit is 2,000"},
		{edit, `{"content":"%s"}`, text, 2000, "content is 2,001"},
		{message, `{"content":"x","nonce":"%s"}`, text, 25, "nonce is 26"},
		{message, `{"content":"x","username":"%s"}`, text, 80, "username is 81"},
		{message, `{"content":"x","thread_name":"%s"}`, text, 100, "thread_name is 101"},
		{message, `{"sticker_ids":[%s]}`, list(`"#"`), 3, "sticker_ids has 4 items; the limit is 3"},
		{message, `{"attachments":[%s]}`, list(`{"id":#}`), 10, "attachments has 11"},
		{message, `{"attachments":[{"description":"%s"}]}`, text, 1024, "attachments[0].description is 1,025"},
		{message, `{"content":"x","allowed_mentions":{"users":[%s]}}`, list(`"#"`), 100, "allowed_mentions.users has 101"},
		{message, `{"content":"x","allowed_mentions":{"roles":[%s]}}`, list(`"#"`), 100, "allowed_mentions.roles has 101"},
		{message, `{"embeds":[%s]}`, list(`{"title":"t"}`), 10, "embeds has 11"},
		{message, `{"embeds":[{},{"title":" %s\n"}]}`, text, 256, "embeds[1].title is 257"},
		{message, `{"embeds":[{"description":"%s"}]}`, text, 4096, "embeds[0].description is 4,097"},
		{message, `{"embeds":[{"footer":{"text":"%s"}}]}`, text, 2048, "embeds[0].footer.text is 2,049"},
		{message, `{"embeds":[{"author":{"name":"%s"}}]}`, text, 256, "embeds[0].author.name is 257"},
		{message, `{"embeds":[{"fields":[%s]}]}`, list(`{"name":"n","value":"v"}`), 25, "embeds[0].fields has 26"},
		{message, `{"embeds":[{"fields":[{"name":"%s"}]}]}`, text, 256, "embeds[0].fields[0].name is 257"},
		{message, `{"embeds":[{"fields":[{"value":"%s"}]}]}`, text, 1024, "embeds[0].fields[0].value is 1,025"},
		{message, `{"embeds":[{"description":"%[1]s"},{"description":"%[1]s"}]}`, text, 3000, "embeds hold 6,002 characters in all; the limit is 6,000"},
		{message, `{"poll":{"question":{"text":"%s"},"answers":[{}]}}`, text, 300, "poll.question.text is 301"},
		{message, `{"poll":{"question":{"text":"q"},"answers":[%s]}}`, list(`{}`), 10, "poll.answers has 11"},
		{message, `{"poll":{"question":{"text":"q"},"answers":[{"poll_media":{"text":"%s"}}]}}`, text, 55, "poll.answers[0].poll_media.text is 56"},

		{message, `{"components":[%s]}`, list(`{"type":1,"components":[` + aButton + `]}`), 5, "components has 6"},
		{message, row(`%s`), list(aButton), 5, "components[0].components has 6"},
		{message, row(`{"type":2,"style":1,"custom_id":"%s"}`), text, 100, inRow + "custom_id is 101"},
		{message, row(`{"type":2,"style":1,"custom_id":"b","label":"%s"}`), text, 80, inRow + "label is 81"},
		{message, row(`{"type":2,"style":5,"url":"%s"}`), text, 512, inRow + "url is 513"},
		{message, row(`{"type":3,"custom_id":"s","options":[%s]}`), list(anEntry), 25, inRow + "options has 26"},
		{message, row(`{"type":3,"custom_id":"s","options":[{"label":"%s","value":"v"}]}`), text, 100, inRow + "options[0].label is 101"},
		{message, row(`{"type":3,"custom_id":"s","options":[{"label":"l","value":"%s"}]}`), text, 100, inRow + "options[0].value is 101"},
		{message, row(`{"type":5,"custom_id":"s","placeholder":"%s"}`), text, 150, inRow + "placeholder is 151"},
		{message, row(`{"type":6,"custom_id":"s","max_values":%s}`), strconv.Itoa, 25, inRow + "max_values is 26; it must be 1 to 25"},
		{message, row(`{"type":7,"custom_id":"s","max_values":3,"min_values":%s}`), strconv.Itoa, 3, inRow + "min_values is 4, above max_values of 3"},
		{message, row(`{"type":8,"custom_id":"s","max_values":2,"default_values":[%s]}`), list(`{"id":"#"}`), 2, inRow + "default_values has 3"},

		{message, v2(`{"type":17,"components":[%s]}`), list(aText), 39, "components number 41, nested ones included; the limit is 40"},
		{edit, `{"components":[%s]}`, list(aText), 40, "components number 41"},
		{message, v2(aText + `,{"type":10,"content":"%s"}`), text, 3999, "components display 4,001 characters in all"},
		{message, v2(`{"type":9,"components":[%s],"accessory":{"type":11}}`), list(aText), 3, "components[0].components has 4"},
		{message, v2(`{"type":9,"components":[` + aText + `],"accessory":{"type":11,"description":"%s"}}`), text, 1024, "components[0].accessory.description is 1,025"},
		{message, v2(`{"type":12,"items":[%s]}`), list(`{}`), 10, "components[0].items has 11"},
		{message, v2(`{"type":14,"spacing":%s}`), strconv.Itoa, 2, "components[0].spacing is 3"},
		{message, v2(`{"type":17,"accent_color":%s,"components":[` + aText + `]}`), strconv.Itoa, 0xFFFFFF, "components[0].accent_color is 16,777,216"},

		{limits.Modal, `{"custom_id":"m","title":"%s","components":[` + aText + `]}`, text, 45, "title is 46"},
		{limits.Modal, form(`%s`), list(aText), 5, "components has 6"},
		{limits.Modal, form(`{"type":18,"label":"%s","component":{"type":23,"custom_id":"c","value":false}}`), text, 45, "components[0].label is 46"},
		{limits.Modal, field(`"type":4,"style":2,"value":"%s"`), text, 4000, inLabel + "value is 4,001"},
		{limits.Modal, field(`"type":4,"style":1,"placeholder":"%s"`), text, 100, inLabel + "placeholder is 101"},
		{limits.Modal, field(`"type":4,"style":1,"max_length":%s`), strconv.Itoa, 4000, inLabel + "max_length is 4,001"},
		{limits.Modal, field(`"type":19,"max_values":%s`), strconv.Itoa, 10, inLabel + "max_values is 11"},
		{limits.Modal, field(`"type":21,"options":[%s]`), list(anEntry), 10, inLabel + "options has 11"},
		{limits.Modal, field(`"type":22,"min_values":3,"options":[%s]`), list(anEntry), 10, inLabel + "options has 11"},

		{autocomplete, `{"choices":[%s]}`, list(`{"name":"n","value":#}`), 25, "choices has 26"},
		{autocomplete, `{"choices":[{"name":"%s","value":1.5}]}`, text, 100, "choices[0].name is 101"},
		{autocomplete, `{"choices":[{"name":"n","value":"%s"}]}`, text, 100, "choices[0].value is 101"},
	} {
		if _, err := run(t, c.check, fmt.Sprintf(c.body, c.fill(c.limit))); err != nil {
			t.Errorf("%s at the limit: %v", c.body, err)
		}
		_, err := run(t, c.check, fmt.Sprintf(c.body, c.fill(c.limit+1)))
		if e, ok := errors.AsType[*limits.Error](err); !ok || len(e.Problems) != 1 || !strings.HasPrefix(e.Error(), c.want) {
			t.Errorf("%s past the limit: %v, want %s", c.body, err, c.want)
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		check      check
		body, want string // an empty want means accepted
	}{
		{message, `{"content":" \n"}`, "the message is empty"},
		{message, `{"message_reference":{"type":1}}`, ""},
		{edit, `{"content":"","components":[]}`, ""},
		{message, row(aButton + "," + aButton), `components[0].components[1].custom_id "b#" is used twice`},
		{message, v2(`{"type":14,"id":3},{"type":14,"id":3}`), "components[1].id 3 is used twice"},
		{message, row(``), "components[0].components has 0 items; it needs at least 1"},
		{message, row(`null`), "components[0].components[0] is nil"},
		{message, row(aButton + `,{"type":5,"custom_id":"s"}`), "a select menu needs a row to itself"},
		{message, row(`{"type":2,"style":1}`), "custom_id is empty"},
		{message, row(`{"type":2,"style":5,"url":"u","custom_id":"c"}`), "custom_id cannot be set on a link button"},
		{message, row(`{"type":2,"style":6,"sku_id":"1"}`), ""},
		{message, row(`{"type":2,"style":6,"sku_id":"1","label":"l"}`), "is a premium button"},
		{message, row(`{"type":5,"custom_id":"s","min_values":0}`), ""},
		{message, `{"components":[` + aText + `]}`, "without the Components V2 flag"},
		{edit, `{"content":"x","components":[` + aText + `]}`, "without the Components V2 flag"},
		{message, `{"flags":32768,"content":"x"}`, "content cannot be used with the Components V2 flag"},
		{message, v2(`{"type":17,"components":[{"type":17}]}`), "is a container, which cannot go in a container"},
		{message, v2(`{"type":9,"components":[` + aText + `],"accessory":null}`), "components[0].accessory is missing"},
		{message, v2(`{"type":13,"file":{"url":"https://example.com/a"}}`), "file.url must begin with attachment://"},
		{message, `{"content":"x","allowed_mentions":{"parse":["users"],"users":["1"]}}`, "allowed_mentions.users cannot be listed"},
		{limits.Modal, form(`{"type":1,"components":[{"type":4,"style":1,"custom_id":"c","label":"l"}]}`), ""},
		{limits.Modal, field(`"type":5,"disabled":true`), "disabled cannot be set in a modal"},
		{limits.Modal, field(`"type":5,"min_values":0`), "min_values cannot be 0 while the input is required"},
		{limits.Modal, field(`"type":5,"min_values":0,"required":false`), ""},
		{limits.Modal, field(`"type":21,"options":[` + anEntry + `]`), "options has 1 item; it needs at least 2"},
		{autocomplete, `{"choices":[]}`, ""},
	} {
		_, err := run(t, c.check, c.body)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.body, err, c.want)
		}
	}
}

func TestCustomIDsAreFoundAtEveryDepth(t *testing.T) {
	ids, err := run(t, message, v2(`{"type":17,"components":[
		{"type":9,"components":[`+aText+`],"accessory":{"type":2,"style":1,"custom_id":"accessory"}},
		{"type":1,"components":[{"type":6,"custom_id":"select"}]},
		{"type":99,"components":[{"type":98,"component":{"type":2,"custom_id":"future"}}]}]}`))
	if want := []string{"accessory", "select", "future"}; err != nil || !slices.Equal(ids, want) {
		t.Errorf("got %q, %v; want %q", ids, err, want)
	}
	ids, err = run(t, limits.Modal, field(`"type":23`))
	if want := []string{"f", "m"}; err != nil || !slices.Equal(ids, want) {
		t.Errorf("got %q, %v; want %q", ids, err, want)
	}
}

func TestUploads(t *testing.T) {
	_, err := limits.NewMessage(&limits.Payload{}, []string{"a", ""})
	want := "files[1].name is empty; it needs 1 to 1,024 characters"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
