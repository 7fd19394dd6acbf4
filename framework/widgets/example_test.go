package widgets_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

type note struct {
	Title string `json:"title" desc:"The note's title"`
}

func (note) Kind() string { return "notes.delete" }

type eraser struct {
	dialog widgets.Confirm[note]
}

func (c *eraser) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("delete", "Delete a note", c.ask).Ephemeral(),
		c.dialog.Route(ids, c.delete),
	}
}

func (c *eraser) ask(ctx context.Context, e *framework.SlashEvent, n note) error {
	return c.dialog.Ask(ctx, e.Event, widgets.Question{Text: "Delete " + n.Title + "?", Label: "Delete", Danger: true}, n)
}

func (c *eraser) delete(ctx context.Context, e *framework.ComponentEvent, n note) error {
	return e.Finish(ctx, "Deleted "+n.Title+".")
}

func ExampleConfirm() {
	t := bottest.NewExample()
	defer t.End()
	ann := bottest.New(t, framework.Plugin{Name: "notes", Commands: []any{func() *eraser { return &eraser{} }}}).User("ann")

	dialog := ann.Slash("delete", bottest.Options{"title": "Shopping"})
	fmt.Println(dialog.Text())
	fmt.Println(ann.Click(dialog, "Delete").Text())
	// Output:
	// Delete Shopping?
	// Deleted Shopping.
}

var fruit = []string{"apple", "apricot", "banana", "grape", "papaya"}

type search struct {
	Word string `json:"word" desc:"What to look for"`
}

func (search) Kind() string { return "fruit.search" }

type finder struct {
	pages widgets.Paginator[search]
}

func newFinder() *finder { return &finder{pages: widgets.Paginator[search]{PageSize: 3}} }

func (c *finder) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("find", "Find fruit", c.find),
		c.pages.Route(ids, c.load),
	}
}

func (c *finder) find(ctx context.Context, e *framework.SlashEvent, s search) error {
	return c.pages.Show(ctx, e.Event, s)
}

func (c *finder) load(_ context.Context, _ *framework.Interaction, s search, offset, limit int) (widgets.Page, error) {
	var found []string
	for _, name := range fruit {
		if strings.Contains(name, s.Word) {
			found = append(found, name)
		}
	}
	page := found[min(offset, len(found)):min(offset+limit, len(found))]
	return widgets.Page{Text: strings.Join(page, ", "), Total: len(found)}, nil
}

func ExamplePaginator() {
	t := bottest.NewExample()
	defer t.End()
	ann := bottest.New(t, framework.Plugin{Name: "fruit", Commands: []any{newFinder}}).User("ann")

	list := ann.Slash("find", bottest.Options{"word": "ap"})
	fmt.Println(list.Text())
	fmt.Println(ann.Click(list, "Next").Text())
	// Output:
	// apple, apricot, grape
	// papaya
}
