package codec_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	disgojson "github.com/disgoorg/json/v2"
	"github.com/disgoorg/omit"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// slim has the shape of the structs that the framework decodes into: a few
// fields, the rest skipped or kept raw.
type slim struct {
	ID      snowflake.ID    `json:"id"`
	Type    int             `json:"type"`
	Token   string          `json:"token"`
	GuildID *snowflake.ID   `json:"guild_id"`
	Message json.RawMessage `json:"message"`
	Member  *struct {
		Roles       []snowflake.ID      `json:"roles"`
		Permissions discord.Permissions `json:"permissions"`
		Pending     bool                `json:"pending"`
	} `json:"member"`
	Data struct {
		CustomID string                                      `json:"custom_id"`
		Options  []option                                    `json:"options"`
		Resolved map[string]map[snowflake.ID]json.RawMessage `json:"resolved"`
	} `json:"data"`
	Limit float64 `json:"attachment_size_limit"`
}

type option struct {
	Name    string          `json:"name"`
	Value   json.RawMessage `json:"value"`
	Options []option        `json:"options"`
}

var targets = []reflect.Type{
	reflect.TypeFor[any](),
	reflect.TypeFor[slim](),
	reflect.TypeFor[wire.Interaction](),
	reflect.TypeFor[gateway.EventInteractionCreate](),
	reflect.TypeFor[gateway.EventMessageCreate](),
	reflect.TypeFor[gateway.EventMessageReactionAdd](),
}

func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// standard puts disgo's own decoders and encoders back on encoding/json.
func standard() { disgojson.Marshal, disgojson.Unmarshal = json.Marshal, json.Unmarshal }

var errPanicked = errors.New("the type's own decoder panicked")

// readWithStandard tells of input on which disgo panics with any codec, such as a button outside a row.
func readWithStandard(data []byte, v any) (err error) {
	defer func() {
		if recover() != nil {
			err = errPanicked
		}
	}()
	return json.Unmarshal(data, v)
}

// compare reads data with encoding/json alone and with the codec alone, and
// then writes it with each. It reports whether data could be read.
func compare(t *testing.T, data []byte, target reflect.Type) bool {
	t.Helper()
	defer standard()
	want, got := reflect.New(target).Interface(), reflect.New(target).Interface()
	wantErr := readWithStandard(data, want)
	if errors.Is(wantErr, errPanicked) {
		return false
	}
	codec.Install()
	input := bytes.Clone(data)
	gotErr := codec.Unmarshal(input, got)
	if !bytes.Equal(input, data) {
		t.Fatalf("%v: the codec changed its input %q", target, data)
	}
	if (gotErr == nil) != (wantErr == nil) {
		t.Fatalf("%v from %.300q: the codec says %v, encoding/json says %v", target, data, gotErr, wantErr)
	}
	if wantErr != nil {
		return false
	}
	// The result must survive reuse of the input and of the codec's own buffers.
	clear(input)
	_ = codec.Unmarshal(input, new(any))
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%v from %q:\nthe codec     %+v\nencoding/json %+v", target, data, got, want)
	}

	// disgo writes an interaction's options in map order, so no two encodings agree.
	if target != reflect.TypeFor[gateway.EventInteractionCreate]() {
		compareWriting(t, want)
	}
	return true
}

func compareWriting(t *testing.T, v any) {
	t.Helper()
	codec.Install()
	got, gotErr := codec.Marshal(v)
	standard()
	want, wantErr := json.Marshal(v)
	if (gotErr == nil) != (wantErr == nil) || !bytes.Equal(got, want) {
		t.Fatalf("writing %T:\nthe codec     %s, %v\nencoding/json %s, %v", v, got, gotErr, want, wantErr)
	}
}

func TestWritesRequestsLikeEncodingJSON(t *testing.T) {
	type node struct{ Next *node }
	cycle := &node{}
	cycle.Next = cycle
	for _, v := range []any{
		discord.InteractionResponse{
			Type: discord.InteractionResponseTypeCreateMessage,
			Data: discord.MessageCreate{Content: "<@1> & \xff\u2028", AllowedMentions: &discord.AllowedMentions{}}.
				AddActionRow(discord.NewDangerButton("Ban", "a"), discord.NewLinkButton("Rules", "https://example.com/?a&b")),
		},
		discord.MessageCreate{Components: []discord.LayoutComponent{discord.NewContainer(discord.NewTextDisplay("text"))}},
		discord.MessageUpdate{Content: new(""), Components: &[]discord.LayoutComponent{}},
		discord.MemberUpdate{},
		discord.MemberUpdate{CommunicationDisabledUntil: omit.NewNilPtr[time.Time]()},
		gateway.Message{Op: gateway.OpcodeHeartbeat, D: gateway.MessageDataHeartbeat(0)},
		json.RawMessage(`{"broken":`),
		math.NaN(),
		cycle,
	} {
		compareWriting(t, v)
	}
}

func TestReadsDiscordPayloadsLikeEncodingJSON(t *testing.T) {
	for name, target := range map[string]reflect.Type{
		"click":    reflect.TypeFor[gateway.EventInteractionCreate](),
		"slash":    reflect.TypeFor[gateway.EventInteractionCreate](),
		"modal":    reflect.TypeFor[gateway.EventInteractionCreate](),
		"message":  reflect.TypeFor[gateway.EventMessageCreate](),
		"reaction": reflect.TypeFor[gateway.EventMessageReactionAdd](),
	} {
		for _, target := range []reflect.Type{target, reflect.TypeFor[slim](), reflect.TypeFor[wire.Interaction](), reflect.TypeFor[any]()} {
			if !compare(t, sample(t, name), target) {
				t.Errorf("%s cannot be read as %v", name, target)
			}
		}
	}
}

func TestRefusesEveryTruncation(t *testing.T) {
	data := bytes.TrimSpace(sample(t, "click"))
	for n := range data {
		if codec.Unmarshal(data[:n], new(slim)) == nil {
			t.Fatalf("accepted the first %d of %d bytes", n, len(data))
		}
	}
}

func TestRefusesDeepNestingWithoutOverflowingTheStack(t *testing.T) {
	const depth = 200_000
	nest := func(open, closing string) string {
		return strings.Repeat(open, depth) + "null" + strings.Repeat(closing, depth)
	}
	for name, data := range map[string]string{
		"arrays":         nest("[", "]"),
		"objects":        nest(`{"a":`, "}"),
		"skipped field":  `{"other":` + nest("[", "]") + "}",
		"raw field":      `{"message":` + nest(`{"a":`, "}") + "}",
		"recursive type": `{"data":` + nest(`{"options":[`, "]}") + "}",
		"unclosed":       strings.Repeat(`{"data":[`, depth),
	} {
		for _, target := range targets {
			if codec.Unmarshal([]byte(data), reflect.New(target).Interface()) == nil {
				t.Errorf("%s: accepted as %v", name, target)
			}
		}
	}
}

func TestOnlyInstallChangesDisgo(t *testing.T) {
	defer standard()
	same := func(a, b any) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }
	if !same(disgojson.Unmarshal, json.Unmarshal) || !same(disgojson.Marshal, json.Marshal) {
		t.Error("importing the package changed disgo's codec")
	}
	codec.Install()
	if !same(disgojson.Unmarshal, codec.Unmarshal) || !same(disgojson.Marshal, codec.Marshal) {
		t.Error("Install left disgo's codec alone")
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, name := range []string{"click", "slash", "modal", "message", "reaction"} {
		f.Add(sample(f, name))
	}
	f.Add([]byte(`{"components":[{"type":2}]}`))
	for _, awkward := range []string{
		``, `null`, ` {} `, `{} {}`, "{}\x00", "\xef\xbb\xbf{}", `{"type":1,}`, `{"other":[1,]}`, `{"other":tru}`,
		`{"type":01}`, `{"type":1.0}`, `{"type":1e2}`, `{"type":-0}`, `{"type":9223372036854775808}`, `{"other":1e}`,
		`{"attachment_size_limit":1e999}`, `{"TYPE":2,"ty\u0070e":3}`, `{"toKen":"Kelvin sign"}`, `{"id":1}`, `{"id":null}`,
		`{"token":"\ud83d\ude00 \ud83d \u0000"}`, "{\"token\":\"\xff\"}", "{\"other\":\"\n\"}", `{"other":"\x"}`,
		`{"message": [ 1 , "<" ] }`, `{"message":null}`, `{"member":{"roles":["1"]},"member":{"pending":true}}`,
		`{"data":{"options":[{"name":"a"}],"options":[{"value":1}]}}`, `{"data":{"resolved":{"roles":{"-1":{}}}}}`,
	} {
		f.Add([]byte(awkward))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, target := range targets {
			compare(t, data, target)
		}
	})
}

func BenchmarkClick(b *testing.B) {
	data := sample(b, "click")
	for name, unmarshal := range map[string]func([]byte, any) error{"codec": codec.Unmarshal, "standard": json.Unmarshal} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := unmarshal(data, new(slim)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
