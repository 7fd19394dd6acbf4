package limits

import (
	"slices"
	"strings"
)

// kind is a component's type.
type kind int

const (
	actionRow         kind = 1
	button            kind = 2
	stringSelect      kind = 3
	textInput         kind = 4
	userSelect        kind = 5
	roleSelect        kind = 6
	mentionableSelect kind = 7
	channelSelect     kind = 8
	section           kind = 9
	textDisplay       kind = 10
	thumbnail         kind = 11
	gallery           kind = 12
	file              kind = 13
	separator         kind = 14
	container         kind = 17
	label             kind = 18
	fileUpload        kind = 19
	radioGroup        kind = 21
	checkboxGroup     kind = 22
	checkbox          kind = 23
)

var kindNames = map[kind]string{
	actionRow: "an action row", button: "a button", stringSelect: "a string select", textInput: "a text input",
	userSelect: "a user select", roleSelect: "a role select", mentionableSelect: "a mentionable select",
	channelSelect: "a channel select", section: "a section", textDisplay: "a text display", thumbnail: "a thumbnail",
	gallery: "a media gallery", file: "a file", separator: "a separator", container: "a container", label: "a label",
	fileUpload: "a file upload", radioGroup: "a radio group", checkboxGroup: "a checkbox group", checkbox: "a checkbox",
}

// place is somewhere that holds components.
type place struct {
	name  string
	holds []kind
	modal bool
}

var (
	selects = []kind{stringSelect, userSelect, roleSelect, mentionableSelect, channelSelect}
	blocks  = []kind{actionRow, section, textDisplay, gallery, file, separator}

	inClassicMessage = &place{name: "the top level of a message without the Components V2 flag", holds: []kind{actionRow}}
	inV2Message      = &place{name: "the top level of a message", holds: slices.Concat(blocks, []kind{container})}
	inContainer      = &place{name: "a container", holds: blocks}
	inRow            = &place{name: "a message's action row", holds: slices.Concat(selects, []kind{button})}
	inSection        = &place{name: "a section", holds: []kind{textDisplay}}
	inAccessory      = &place{name: "a section's accessory", holds: []kind{button, thumbnail}}

	inModal    = &place{name: "the top level of a modal", modal: true, holds: []kind{label, textDisplay, actionRow}}
	inModalRow = &place{name: "a modal's action row", modal: true, holds: []kind{textInput}}
	inLabel    = &place{name: "a label", modal: true,
		holds: slices.Concat(selects, []kind{textInput, fileUpload, radioGroup, checkboxGroup, checkbox})}
)

func (c *checker) children(list []component, in *place) {
	for i := range list {
		c.enter("components", i)
		c.component(&list[i], in)
		c.leave()
	}
}

func (c *checker) child(field string, x *component, in *place) {
	if x == nil {
		c.fail(field, "is missing")
		return
	}
	c.enter(field, -1)
	c.component(x, in)
	c.leave()
}

func (c *checker) component(x *component, in *place) {
	c.components++
	c.identify(x)
	if in.modal && x.Disabled {
		c.fail("disabled", "cannot be set in a modal")
	}
	name, known := kindNames[x.Type]
	switch {
	case x.Type == 0:
		c.fail("", "is nil or has no type")
	case !known:
		c.unknown(x)
	case !slices.Contains(in.holds, x.Type):
		c.fail("", "is %s, which cannot go in %s", name, in.name)
	default:
		c.known(x, in)
	}
}

// maxCompared bounds the search for repeats. A body with more is refused for its size.
const maxCompared = 200

func (c *checker) identify(x *component) {
	if x.CustomID != "" {
		if c.components <= maxCompared && slices.Contains(c.customIDs, x.CustomID) {
			c.fail("custom_id", "%.100q is used twice; each must be unique", x.CustomID)
		}
		c.customIDs = append(c.customIDs, x.CustomID)
	}
	if x.ID != 0 && c.components <= maxCompared {
		if slices.Contains(c.componentIDs, x.ID) {
			c.fail("id", "%d is used twice; each must be unique", x.ID)
		}
		c.componentIDs = append(c.componentIDs, x.ID)
	}
}

// unknown passes a type that is newer than this package, but still finds the custom IDs in it.
func (c *checker) unknown(x *component) {
	nested := []*component{x.Component, x.Accessory}
	for i := range x.Components {
		nested = append(nested, &x.Components[i])
	}
	for _, y := range nested {
		if y != nil {
			c.components++
			c.identify(y)
			c.unknown(y)
		}
	}
}

func (c *checker) known(x *component, in *place) {
	switch x.Type {
	case actionRow:
		c.row(x, in)
	case section:
		c.count("components", len(x.Components), 1, 3)
		c.children(x.Components, inSection)
		c.child("accessory", x.Accessory, inAccessory)
	case container:
		c.number("accent_color", x.AccentColor, 0, maxColor)
		c.count("components", len(x.Components), 1, 40)
		c.children(x.Components, inContainer)
	case label:
		c.requiredText("label", x.Label, 45)
		c.text("description", x.Description, 100)
		c.child("component", x.Component, inLabel)
	case textDisplay:
		c.displayed += c.requiredText("content", x.Content, 4000)
	case thumbnail:
		c.text("description", x.Description, 1024)
	case gallery:
		c.count("items", len(x.Items), 1, 10)
		c.altTexts("items", x.Items)
	case file:
		if !strings.HasPrefix(x.File.URL, "attachment://") {
			c.fail("file.url", "must begin with attachment://")
		}
	case separator:
		c.number("spacing", x.Spacing, 1, 2)
	case button:
		c.button(x)
	default:
		c.input(x, in)
	}
}

func (c *checker) row(x *component, in *place) {
	c.count("components", len(x.Components), 1, 5)
	if in.modal {
		c.children(x.Components, inModalRow)
		return
	}
	isSelect := func(y component) bool { return slices.Contains(selects, y.Type) }
	if len(x.Components) > 1 && slices.ContainsFunc(x.Components, isSelect) {
		c.fail("components", "has %d items; a select menu needs a row to itself", len(x.Components))
	}
	c.children(x.Components, inRow)
}
