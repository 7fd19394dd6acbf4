package emulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrSamePick is why a select menu sends nothing: the user's app still shows just those values ticked.
var ErrSamePick = errors.New("the menu still has just these ticked, so Discord's app sends nothing; update the message to reset it")

// menuUse is one user's view of one select menu of a message.
type menuUse struct {
	user     ID
	customID string
}

// pick is what a user last sent from a menu.
type pick struct {
	values      []string
	interaction ID
}

// Ticks is what the user's app shows as chosen in a select menu: their last pick, or else the menu's defaults.
// A pick stays until the message is edited. In a user, role or channel menu it outlasts even that, as on the
// desktop, unless the edit changes the menu's custom ID or defaults.
func (c Client) Ticks(messageID ID, customID string) ([]string, error) {
	return act(c, func(a *actor) ([]string, error) {
		menu, err := a.menu(messageID, customID)
		if err != nil {
			return nil, err
		}
		return a.ticks(messageID, menu), nil
	})
}

// Tick clicks values in a select menu and submits all that is then ticked. Clicking a ticked value unticks it;
// in a menu that takes one value, a click replaces the pick.
func (c Client) Tick(messageID ID, customID string, values ...string) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		menu, err := a.menu(messageID, customID)
		if err != nil {
			return nil, err
		}
		ticks := a.ticks(messageID, menu)
		for _, value := range values {
			switch at := slices.Index(ticks, value); {
			case *menu.MaxValues == 1:
				ticks = []string{value}
			case at >= 0:
				ticks = slices.Delete(ticks, at, at+1)
			default:
				ticks = append(ticks, value)
			}
		}
		return a.submitMenu(messageID, menu, ticks)
	})
}

// Reopen leaves the channel and comes back, which makes the app forget the user's picks in its menus.
func (c Client) Reopen() error {
	return c.do(func(a *actor) error {
		for _, id := range slices.Concat(a.channel.public, valueOr(a.channel.private[a.user.ID], nil)) {
			maps.DeleteFunc(a.d.messages[id].picks, func(use menuUse, _ pick) bool { return use.user == a.user.ID })
		}
		return nil
	})
}

func (a *actor) ticks(messageID ID, menu Component) []string {
	if values, held := a.heldPick(messageID, menu); held {
		return slices.Clone(values)
	}
	return menu.defaults()
}

// heldPick leaves out a pick that the bot has not acknowledged, since the app drops one that fails.
func (a *actor) heldPick(messageID ID, menu Component) (values []string, held bool) {
	last, ok := a.d.messages[messageID].picks[menuUse{a.user.ID, menu.CustomID}]
	i := a.d.interactions[last.interaction]
	return last.values, ok && (i == nil || i.outcome.Callback != 0)
}

func (a *actor) submitMenu(messageID ID, menu Component, values []string) (*Interaction, error) {
	chosen, err := a.choose(menu, several(values))
	if held, ok := a.heldPick(messageID, menu); err == nil && ok && sameSet(held, chosen) {
		err = ErrSamePick
	}
	if err != nil {
		return nil, fmt.Errorf("select menu %q: %w", menu.CustomID, err)
	}
	i, err := a.use(messageID, menu, object{"values": chosen})
	if err != nil {
		return nil, err
	}
	m := a.d.messages[messageID]
	if m.picks == nil {
		m.picks = map[menuUse]pick{}
	}
	m.picks[menuUse{a.user.ID, menu.CustomID}] = pick{chosen, i.ID}
	return i, nil
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// resetPicks follows an edit, before which the message had the given components.
func (m *message) resetPicks(before []Component) {
	if len(m.picks) == 0 {
		return
	}
	old, now := Flatten(before), Flatten(m.Components)
	maps.DeleteFunc(m.picks, func(use menuUse, _ pick) bool {
		named := func(c Component) bool { return c.CustomID == use.customID }
		was, _ := find(old, named)
		is, _ := find(now, named)
		return is.Type == StringSelect || is.Type != was.Type || !slices.Equal(is.DefaultValues, was.DefaultValues)
	})
}
