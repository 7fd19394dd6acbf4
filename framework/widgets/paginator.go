package widgets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	defaultPageSize = 10
	// firstPageID is the numeric id of the row of buttons on page 0. Discord hands that id back with each click,
	// so the message itself remembers its page. It is above the ids that Discord gives the buttons.
	firstPageID = 100
	lastPage    = math.MaxInt32 - firstPageID
)

// Paginator shows the list that a Q describes, a page at a time. It loads each page when it is asked for,
// and a message keeps the same five IDs however often it is turned.
type Paginator[Q framework.Payload] struct {
	// PageSize is the number of items on a page. The default is ten.
	PageSize int
	// Shared lets anyone turn the pages, and not only the user who asked for the list.
	Shared bool

	ids  framework.ComponentIdGenerator
	load Loader[Q]
}

// Loader returns the page that holds up to limit items from offset on. The offset may be past the end
// of a list that has shrunk: return the right Total, and it is called again for the last page.
type Loader[Q framework.Payload] func(ctx context.Context, i *framework.Interaction, query Q, offset, limit int) (Page, error)

// Page is one part of a list. With no Text and no Embeds it says that there is nothing to show.
type Page struct {
	Text   string
	Embeds []discord.Embed
	// Components are up to four rows of the page's own, which stand above its buttons. The loader generates their IDs.
	Components []discord.LayoutComponent
	// Total is the number of items in the whole list.
	Total int
}

// turn is a button's payload, stored under the kind of its query.
type turn[Q framework.Payload] struct {
	By    int `json:"by"`
	Query Q   `json:"query"`
}

func (turn[Q]) Kind() string { return kindOf[Q]() }

// steps are how far each button turns: to the start, back, not at all (which reloads), on, to the end.
var steps = [...]int{-lastPage, -1, 0, 1, lastPage}

// Route handles the page buttons, under Q's kind. Checks added to the route run on every turn.
func (p *Paginator[Q]) Route(ids framework.ComponentIdGenerator, load Loader[Q]) framework.Route {
	if indirect[Q]() {
		return refused[Q]()
	}
	p.ids, p.load = ids, load
	return framework.Button(p.turn)
}

// Show replies to e with the first page, which is private if e's replies are. A list of one page gets no buttons.
func (p *Paginator[Q]) Show(ctx context.Context, e *framework.Event, query Q) error {
	if p.load == nil {
		return errNoRoute
	}
	shown, err := p.open(ctx, &e.Interaction, query, 0, 0)
	if err != nil {
		return err
	}
	message := discord.MessageCreate{Content: shown.Text, Embeds: shown.Embeds, Components: shown.Components}
	if shown.last > 0 {
		ids := p.ids
		if !p.Shared {
			ids = ids.With(framework.Policy{OnlyUser: e.User().ID})
		}
		var customIDs []string
		for _, by := range steps {
			customIDs = append(customIDs, ids.Generate(turn[Q]{By: by, Query: query}))
		}
		message.Components = shown.withButtons(&e.Interaction, customIDs)
	}
	return e.Reply(ctx, message)
}

func (p *Paginator[Q]) turn(ctx context.Context, e *framework.ComponentEvent, t turn[Q]) error {
	message, err := e.Message()
	if err != nil {
		return err
	}
	current, customIDs, err := readButtons(message)
	if err != nil {
		return err
	}
	wanted := max(0, current+min(t.By, lastPage-current))
	// Only a load tells where the end is, so a jump to it starts from a page that is likely to exist.
	shown, err := p.open(ctx, &e.Interaction, t.Query, min(wanted, current+1), wanted)
	if err != nil {
		return err
	}
	return e.Update(ctx, discord.MessageUpdate{
		Content: &shown.Text, Embeds: new(append([]discord.Embed{}, shown.Embeds...)), Components: new(shown.withButtons(&e.Interaction, customIDs)),
	})
}

// view is a page in its place. Its numbers count from zero.
type view struct {
	Page
	number, last int
}

// open loads the page number, and from there finds the existing page that is nearest to wanted.
func (p *Paginator[Q]) open(ctx context.Context, i *framework.Interaction, query Q, number, wanted int) (view, error) {
	size := cmp.Or(max(p.PageSize, 0), defaultPageSize)
	for {
		page, err := p.load(ctx, i, query, number*size, size)
		if err != nil {
			return view{}, fmt.Errorf("load page %d: %w", number+1, err)
		}
		last := min(max(page.Total-1, 0)/size, lastPage)
		if wanted = min(wanted, last); wanted != number {
			number = wanted
			continue
		}
		if page.Text == "" && len(page.Embeds) == 0 {
			page.Text = i.T("framework.widgets.empty")
		}
		return view{page, number, last}, nil
	}
}

func (v view) withButtons(i *framework.Interaction, customIDs []string) []discord.LayoutComponent {
	position := framework.Args{"Page": v.number + 1, "Pages": v.last + 1}
	row := discord.ActionRowComponent{ID: firstPageID + v.number}
	for at, name := range [len(steps)]string{"first", "previous", "page", "next", "last"} {
		button := discord.NewSecondaryButton(i.T("framework.widgets."+name, position), customIDs[at])
		button.Disabled = steps[at] < 0 && v.number == 0 || steps[at] > 0 && v.number == v.last
		row.Components = append(row.Components, button)
	}
	return append(slices.Clip(v.Components), row)
}

func readButtons(message discord.Message) (page int, customIDs []string, err error) {
	for _, component := range slices.Backward(message.Components) { // the page's own rows come first
		if row, ok := component.(discord.ActionRowComponent); ok && row.ID >= firstPageID && len(row.Components) == len(steps) {
			for _, button := range row.Components {
				customIDs = append(customIDs, button.GetCustomID())
			}
			return row.ID - firstPageID, customIDs, nil
		}
	}
	return 0, nil, errors.New("the message no longer has the paginator's row of buttons")
}
