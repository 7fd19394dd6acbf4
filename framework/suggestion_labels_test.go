package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestASubmittedLabelStandsForItsValue(t *testing.T) {
	t.Parallel()
	type options struct {
		Book string `desc:"d"`
	}
	type choice = framework.Choice[string]
	shelf := []choice{{Name: "Twin", Value: "a"}, {Name: "Twin", Value: "b"}, {Name: "a", Value: "c"}}
	for n := range 40 {
		shelf = append(shelf, choice{Name: fmt.Sprintf("Book %d (new)", n), Value: fmt.Sprint("id", n)})
	}
	var searches atomic.Int32
	search := func(_ context.Context, e *framework.AutocompleteEvent, o options) (found []choice, _ error) {
		if searches.Add(1); e.Text() == "broken" {
			panic("no index")
		}
		if e.Text() == "failing" {
			return nil, errors.New("no database")
		}
		for _, c := range shelf {
			if strings.Contains(strings.TrimSuffix(c.Name, " (new)"), o.Book) || c.Value == o.Book {
				found = append(found, c)
			}
		}
		return found, nil
	}
	b := bottest.New(t, plugin(func(generator) routes {
		return routes{framework.Slash("read", "d", func(ctx context.Context, e slash, o options) error { return e.Say(ctx, o.Book) }, framework.Autocomplete("book", search))}
	}))
	ann := b.User("ann")
	for typed, want := range map[string]string{"Book 39 (new)": "id39", "id7": "id7", "Twin": "Twin", "a": "a", "Book": "Book", "broken": "broken", "failing": "failing"} {
		ann.Slash("read", bottest.Options{"book": typed}).WantText(want)
	}

	offered := ann.Autocomplete("read", "book", bottest.Options{"book": "Book 12"})[0]
	searches.Store(0)
	ann.Slash("read", bottest.Options{"book": offered.Name}).WantText("id12")
	ann.Slash("read", bottest.Options{"book": offered.Value}).WantText("id12")
	equal(t, "searches for what was just offered", searches.Load(), 0)
}
