package bind_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/bind/words"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

type typedOptions struct {
	Title string         `desc:"x"`
	Who   *discord.User  `desc:"x"`
	For   *time.Duration `desc:"x"`
	Count *int8          `desc:"x"`
	Ratio *float64       `desc:"x"`
	Loud  *bool          `desc:"x"`
	Size  *string        `desc:"x" choices:"s=Small,l=Very large"`
	ID    *snowflake.ID  `desc:"x"`
	Rest  *string        `desc:"x"`
}

func readTyped(t *testing.T, text string) (got typedOptions, err error) {
	options, mistakes := bind.NewOptions(reflect.TypeFor[typedOptions]())
	if mistakes != nil {
		t.Fatal(mistakes)
	}
	in := &wire.Interaction{}
	if err = options.ReadWords(text, nil, func(bind.Query) ([]snowflake.ID, error) { return nil, nil }, in); err == nil {
		err = options.Decode(reflect.ValueOf(&got), in.Data.Options, in)
	}
	return got, err
}

func FuzzReadWords(f *testing.F) {
	for _, seed := range []string{
		`a <@1> b`, `“a b” 1 hour 30 min 3 2,5 yes "very large" <#5> the "rest`, `'tis`, `"a \" b"`, `"`, "«a»\u200b１２", `a "3" ""`, `\`, "「a」 \xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := readTyped(t, text)
		// Words are always the user's to mend, and never the stuff of a fault or of an outdated command.
		if problem, ok := errors.AsType[*bind.Problem](err); err != nil &&
			(!ok || problem.Reason == bind.Missing || problem.Reason == bind.Unexpected || problem.Reason == bind.WrongType) {
			t.Fatalf("%q: %v", text, err)
		}
		if !utf8.ValidString(text) {
			return
		}
		if err == nil && got.Rest != nil && !strings.Contains(text, `\`) && !strings.Contains(text, *got.Rest) {
			t.Fatalf("%q: the rest is %q", text, *got.Rest)
		}
		if words.Trim(text) == "" || strings.Contains(text, `\`) {
			return
		}
		quoted := strings.NewReplacer(`"`, `\"`, "“", `\“`, "”", `\”`, "„", `\„`, "‟", `\‟`).Replace(text)
		if got, err := readTyped(t, "“"+quoted+"” end"); err != nil || got.Title != text || *got.Rest != "end" {
			t.Fatalf("%q in quotes came back as %q: %v", text, got.Title, err)
		}
	})
}
