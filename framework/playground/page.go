package playground

import (
	"context"
	"reflect"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// update holds the parts of a page that changed. One with a View replaces everything.
type update struct {
	View         *view                        `json:"view,omitempty"`
	Guild        *guildView                   `json:"guild,omitempty"`
	Bot          *botStatus                   `json:"bot,omitempty"`
	Messages     *listChange[messageView]     `json:"messages,omitempty"`
	Latest       *map[string]emulator.ID      `json:"latest,omitempty"`
	Interactions *listChange[interactionView] `json:"interactions,omitempty"`
	Violations   *[]emulator.Violation        `json:"violations,omitempty"`
	Stored       *storedView                  `json:"stored,omitempty"`
}

type listChange[T any] struct {
	Changed []T           `json:"changed,omitempty"`
	Removed []emulator.ID `json:"removed,omitempty"`
}

func (c *listChange[T]) unlessEmpty() *listChange[T] {
	if len(c.Changed)+len(c.Removed) == 0 {
		return nil
	}
	return c
}

// page is one browser tab, and what it has been sent.
type page struct {
	*server
	wanted       view
	sent         update
	interactions map[emulator.ID]interactionView
}

func (p *page) update(ctx context.Context, changedMessages map[emulator.ID]bool) (next update, ok bool) {
	current, guild := p.look(p.wanted)
	p.wanted = current
	if next.View = ifChanged(&p.sent.View, current); next.View != nil {
		p.sent, p.interactions = update{View: next.View}, nil
		_ = p.client(current).Reopen() // if the channel went just now, so did the picks in its menus
		next.Messages = p.allMessages(current)
	} else {
		next.Messages = p.changedMessages(current, changedMessages)
	}
	next.Guild = ifChanged(&p.sent.Guild, guild)
	next.Bot = ifChanged(&p.sent.Bot, p.botStatus())
	next.Latest = ifChanged(&p.sent.Latest, p.latestMessages(current.User, guild.Channels))
	next.Interactions = p.changedInteractions()
	next.Violations = ifChanged(&p.sent.Violations, p.latestViolations())
	next.Stored = ifChanged(&p.sent.Stored, p.storedIDs(ctx))
	return next, next != update{}
}

// ifChanged returns value, and remembers it, unless it is what was sent last.
func ifChanged[T any](sent **T, value T) *T {
	if reflect.DeepEqual(*sent, &value) {
		return nil
	}
	*sent = &value
	return *sent
}

func (p *page) changedInteractions() *listChange[interactionView] {
	var change listChange[interactionView]
	before := p.interactions
	p.interactions = map[emulator.ID]interactionView{}
	for _, i := range p.latestInteractions() {
		if p.interactions[i.ID] = i; !reflect.DeepEqual(before[i.ID], i) {
			change.Changed = append(change.Changed, i)
		}
		delete(before, i.ID)
	}
	for id := range before {
		change.Removed = append(change.Removed, id)
	}
	return change.unlessEmpty()
}
