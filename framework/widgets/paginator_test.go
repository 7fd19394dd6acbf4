package widgets_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

type list struct {
	length, loads atomic.Int64
	shared        bool
}

func newList(length int64) *list {
	l := &list{}
	l.length.Store(length)
	return l
}

func (l *list) plugin() framework.Plugin {
	return plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		pages := widgets.Paginator[search]{Shared: l.shared}
		return []framework.Route{
			framework.Slash("list", "List", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return pages.Show(ctx, e.Event, search{Word: "item"})
			}),
			pages.Route(ids, func(_ context.Context, _ *framework.Interaction, s search, offset, limit int) (widgets.Page, error) {
				l.loads.Add(1)
				page := widgets.Page{Total: int(l.length.Load())}
				if offset < page.Total {
					page.Text = fmt.Sprintf("%s %d-%d", s.Word, offset+1, min(offset+limit, page.Total))
				}
				return page, nil
			}),
		}
	})
}

func TestPagesTurnAWeekLaterAndAddNoRows(t *testing.T) {
	t.Parallel()
	var db *bun.DB
	l := newList(45)
	b := bottest.Config{Options: fx.Populate(&db)}.New(t, l.plugin())
	ann := b.User("ann")
	m := ann.Slash("list").WantText("item 1-10")
	wantButtons(t, m, "1 / 5,Next,Last")
	b.Skip(7 * 24 * time.Hour)
	b.Restart()
	b.User("bob").Click(m, "Next").WantPrivate().WantContains("isn't meant for you")
	for _, step := range [][3]string{
		{"Next", "item 11-20", "First,Previous,2 / 5,Next,Last"},
		{"Next", "item 21-30", "First,Previous,3 / 5,Next,Last"},
		{"Last", "item 41-45", "First,Previous,5 / 5"},
		{"Previous", "item 31-40", "First,Previous,4 / 5,Next,Last"},
		{"First", "item 1-10", "1 / 5,Next,Last"},
	} {
		ann.Click(m, step[0])
		wantButtons(t, m.WantText(step[1]), step[2])
	}
	if loads := l.loads.Load(); loads != 7 {
		t.Errorf("%d loads, want one for each page shown and one to find the end", loads)
	}
	for _, table := range []string{"component_ids", "component_messages"} {
		if rows, err := db.NewSelect().Table(table).Count(t.Context()); err != nil || rows > 5 {
			t.Errorf("%s has %d rows (%v), want at most 5", table, rows, err)
		}
	}
}

func TestTheListMayShrinkEmptyAndGrow(t *testing.T) {
	t.Parallel()
	l := newList(45)
	l.shared = true
	b := bottest.New(t, l.plugin())
	m, bob := b.User("ann").Slash("list"), b.User("bob")
	bob.Click(m, "Last")
	l.length.Store(12)
	wantButtons(t, bob.Click(m, "Previous").WantText("item 11-12"), "First,Previous,2 / 2")
	l.length.Store(0)
	wantButtons(t, bob.Click(m, "2 / 2").WantText("There is nothing to show."), "1 / 1")
	l.length.Store(20)
	wantButtons(t, bob.Click(m, "1 / 1").WantText("item 1-10"), "1 / 2,Next,Last")
}

func TestAShortListHasNoButtons(t *testing.T) {
	t.Parallel()
	l := newList(10)
	ann := bottest.New(t, l.plugin()).User("ann")
	wantButtons(t, ann.Slash("list").WantText("item 1-10"), "")
	l.length.Store(0)
	wantButtons(t, ann.Slash("list").WantText("There is nothing to show."), "")
}

func TestATurnKeepsEveryButtonAlive(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, newList(45).plugin())
	ann := b.User("ann")
	m := ann.Slash("list")
	for _, step := range [][2]string{{"Next", "item 11-20"}, {"Next", "item 21-30"}, {"First", "item 1-10"}} {
		b.Skip(15 * 24 * time.Hour)
		ann.Click(m, step[0]).WantText(step[1])
	}
}

func TestAPageCarriesItsOwnComponents(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		pages := widgets.Paginator[search]{PageSize: 1}
		return []framework.Route{
			framework.Slash("list", "List", func(ctx context.Context, e *framework.SlashEvent, s search) error { return pages.Show(ctx, e.Event, s) }),
			pages.Route(ids, func(_ context.Context, _ *framework.Interaction, s search, offset, _ int) (widgets.Page, error) {
				letter := s.Word[offset : offset+1]
				open := discord.NewPrimaryButton("Open "+letter, ids.Generate(note{Title: letter}))
				return widgets.Page{Text: letter, Total: len(s.Word), Components: []discord.LayoutComponent{discord.NewActionRow(open)}}, nil
			}),
			framework.Button(func(ctx context.Context, e *framework.ComponentEvent, n note) error {
				return e.Say(ctx, "Opened "+n.Title)
			}),
		}
	}))
	ann := b.User("ann")
	wantButtons(t, ann.Slash("list", bottest.Options{"word": "a"}), "Open a")
	shown := ann.Slash("list", bottest.Options{"word": "abc"})
	ann.Click(shown, "Next")
	ann.Click(shown, "Next")
	wantButtons(t, shown.WantText("c"), "Open c,First,Previous,3 / 3")
	ann.Click(shown, "Open c").WantText("Opened c")
}
