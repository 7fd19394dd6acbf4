package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Click presses the button with a custom ID.
func (c Client) Click(messageID ID, customID string) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		button, err := a.control(messageID, customID)
		if err != nil {
			return nil, err
		}
		if button.Type != Button {
			return nil, fmt.Errorf("%q is a select menu, not a button", customID)
		}
		return a.use(messageID, button, object{})
	})
}

// Select submits a select menu with exactly these values: those of options, or IDs in decimal. If they are the
// user's last pick and the menu still shows it, the error is [ErrSamePick].
func (c Client) Select(messageID ID, customID string, values ...string) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		menu, err := a.menu(messageID, customID)
		if err != nil {
			return nil, err
		}
		return a.submitMenu(messageID, menu, values)
	})
}

// Submit fills in and sends the modal that the bot opened in answer to an interaction. Inputs left out keep what
// the modal was showing. A modal can be submitted again only after a submission has failed.
func (c Client) Submit(opened *Interaction, inputs Values) (*Interaction, error) {
	return act(c, func(a *actor) (*Interaction, error) {
		modal := opened.outcome.Modal
		switch {
		case modal == nil:
			return nil, fmt.Errorf("%q opened no modal", opened.Name)
		case opened.User.ID != a.user.ID || opened.ChannelID != a.channel.ID:
			return nil, fmt.Errorf("the modal was not opened for %s in this channel", a.user.Username)
		case opened.submission != nil && opened.submission.outcome.Err == nil:
			return nil, errors.New("the modal has been submitted already")
		}
		all := Flatten(modal.Components)
		for customID := range inputs {
			if !slices.ContainsFunc(all, func(c Component) bool { return c.CustomID == customID && customID != "" }) {
				return nil, fmt.Errorf("the modal has no input with the custom ID %q", customID)
			}
		}
		components := make([]object, len(modal.Components))
		for n, component := range modal.Components {
			var err error
			if components[n], err = a.fill(component, inputs); err != nil {
				return nil, err
			}
		}
		i := a.begin(ModalInteraction, modal.CustomID, opened.MessageID)
		i.metadata.Trigger = new(opened.metadata)
		i, err := a.send(i, a.withResolved(object{"custom_id": modal.CustomID, "components": components}))
		opened.submission = i
		return i, err
	})
}

func (a *actor) control(messageID ID, customID string) (Component, error) {
	m, err := a.message(messageID)
	if err != nil {
		return Component{}, err
	}
	c, ok := find(Flatten(m.Components), func(c Component) bool { return c.CustomID == customID })
	switch {
	case !ok || customID == "":
		return c, fmt.Errorf("the message has no component with the custom ID %q", customID)
	case c.Disabled:
		return c, fmt.Errorf("%q is disabled", cmp.Or(c.Label, c.Placeholder, customID))
	case a.channel.guild != nil && a.channel.guild.members[a.user.ID].TimedOutUntil.After(a.d.Now()):
		return c, fmt.Errorf("%s is timed out", a.user.Username)
	}
	return c, nil
}

func (a *actor) menu(messageID ID, customID string) (Component, error) {
	menu, err := a.control(messageID, customID)
	if err == nil && !menu.Type.IsSelect() {
		err = fmt.Errorf("%q is a button, not a select menu", customID)
	}
	return menu, err
}

func (a *actor) use(messageID ID, c Component, data object) (*Interaction, error) {
	data["id"], data["custom_id"], data["component_type"] = c.ID, c.CustomID, c.Type
	return a.send(a.begin(ComponentInteraction, c.CustomID, messageID), a.withResolved(data))
}

// choose checks and resolves the values of anything that takes a list.
func (a *actor) choose(c Component, given []any) ([]string, error) {
	least, most := valueOr(c.MinValues, 1), valueOr(c.MaxValues, 1)
	if n := len(given); n < least || n > most {
		return nil, fmt.Errorf("it takes %d to %d values, not %d", least, most, n)
	}
	chosen := []string{}
	for _, value := range given {
		text, err := a.choice(c, value)
		if err != nil {
			return nil, err
		}
		if slices.Contains(chosen, text) {
			return nil, fmt.Errorf("%q is chosen twice", text)
		}
		chosen = append(chosen, text)
	}
	return chosen, nil
}

var pickers = map[ComponentType]OptionType{
	UserSelect: OptionUser, RoleSelect: OptionRole, MentionableSelect: OptionMentionable, ChannelSelect: OptionChannel,
}

func (a *actor) choice(c Component, value any) (string, error) {
	if c.Type == FileUpload {
		id, err := a.upload(value, c.FileTypes)
		return id.String(), err
	}
	if kind, ok := pickers[c.Type]; ok {
		id, err := a.pick(kind, value, c.ChannelTypes)
		return id.String(), err
	}
	text, offered := typed(value), mapped(c.Options, func(o SelectOption) string { return o.Value })
	if !slices.Contains(offered, text) {
		return "", fmt.Errorf("%q is not among the options %q", text, offered)
	}
	return text, nil
}

// fill is a modal's component as it is submitted.
func (a *actor) fill(c Component, inputs Values) (object, error) {
	out := object{"type": c.Type, "id": c.ID}
	var err error
	switch c.Type {
	case TextDisplay:
	case Label:
		out["component"], err = a.fill(*c.Component, inputs)
	case ActionRow:
		var input object
		input, err = a.fill(c.Components[0], inputs)
		out["components"] = []object{input}
	default:
		given, ok := inputs[c.CustomID]
		if !ok {
			given = c.preset()
		}
		out["custom_id"] = c.CustomID
		if err = a.enter(c, given, out); err != nil {
			err = fmt.Errorf("input %q: %w", c.CustomID, err)
		}
	}
	return out, err
}

// preset is what an input shows before the user touches it.
func (c *Component) preset() any {
	switch c.Type {
	case TextInput:
		return c.Value
	case Checkbox:
		return c.Default
	default:
		return c.defaults()
	}
}

func (c *Component) defaults() []string {
	values := mapped(c.DefaultValues, func(v DefaultValue) string { return v.ID.String() })
	for _, o := range c.Options {
		if o.Default {
			values = append(values, o.Value)
		}
	}
	return values
}

func (a *actor) enter(c Component, given any, out object) (err error) {
	switch c.Type {
	case Checkbox:
		out["value"], err = strconv.ParseBool(typed(given))
	case TextInput:
		text := typed(given)
		if out["value"] = text; text != "" || *c.Required {
			err = checkLength(text, max(1, valueOr(c.MinLength, 1)), valueOr(c.MaxLength, 4000))
		}
	default:
		chosen := []string{}
		if values := several(given); len(values) > 0 || *c.Required {
			chosen, err = a.choose(c, values)
		}
		if c.Type == RadioGroup {
			out["value"] = orNull(cmp.Or(chosen...))
		} else {
			out["values"] = chosen
		}
	}
	return err
}
