package emulator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Which components may sit where.
var (
	selects      = []ComponentType{StringSelect, UserSelect, RoleSelect, MentionableSelect, ChannelSelect}
	inMessageRow = append([]ComponentType{Button}, selects...)
	inContainer  = []ComponentType{ActionRow, Section, TextDisplay, MediaGallery, FileDisplay, Separator}
	inV2Message  = append([]ComponentType{Container}, inContainer...)
	inModal      = []ComponentType{ActionRow, TextDisplay, Label}
	inLabel      = append([]ComponentType{TextInput, FileUpload, RadioGroup, CheckboxGroup, Checkbox}, selects...)
)

// layout checks the components of one message or modal, and fills in Discord's defaults.
type layout struct {
	*form
	modal      bool
	resolve    func(path string, media *Media)
	customIDs  map[string]bool
	ids        map[int]bool
	total      int
	textLength int
}

func checkMessageComponents(f *form, components []Component, v2 bool, resolve func(string, *Media)) {
	l := &layout{form: f, resolve: resolve}
	if !v2 {
		l.root(components, 0, 5, []ComponentType{ActionRow})
		return
	}
	l.root(components, 0, 40, inV2Message)
	f.require(l.total <= 40, "components", "COMPONENT_MAX_TOTAL_COMPONENTS_EXCEEDED", "Total number of components cannot exceed 40")
	f.require(l.textLength <= 4000, "components", "COMPONENT_DISPLAYABLE_TEXT_SIZE_EXCEEDED", "Components displayable text size exceeds maximum size of 4000")
}

func (m *Modal) check() error {
	var f form
	f.text("custom_id", m.CustomID, 1, 100)
	f.text("title", m.Title, 1, 45)
	(&layout{form: &f, modal: true}).root(m.Components, 1, 5, inModal)
	return f.err()
}

func (l *layout) root(components []Component, least, most int, allowed []ComponentType) {
	l.customIDs, l.ids = map[string]bool{}, map[int]bool{}
	l.list("components", components, least, most, allowed)
	next := 1
	walk(components, func(c *Component) {
		for ; c.ID == 0; next++ {
			if !l.ids[next] {
				c.ID = next
			}
		}
	})
}

func (l *layout) list(path string, components []Component, least, most int, allowed []ComponentType) {
	l.count(path, len(components), least, most)
	for i := range components {
		l.one(index(path, i), &components[i], allowed)
	}
}

func (l *layout) one(path string, c *Component, allowed []ComponentType) {
	if l.present(c != nil, path); c == nil {
		return
	}
	if !slices.Contains(allowed, c.Type) {
		l.require(false, path+".type", "UNION_TYPE_CHOICES", fmt.Sprintf("Value of field \"type\" must be one of %v.", allowed))
		return
	}
	l.total++
	l.require(c.ID == 0 || !l.ids[c.ID], path+".id", "COMPONENT_ID_DUPLICATED", "Component id cannot be duplicated")
	l.ids[c.ID] = true
	switch c.Type {
	case ActionRow:
		l.row(path, c)
	case Button:
		l.button(path, c)
	case Section:
		l.list(path+".components", c.Components, 1, 3, []ComponentType{TextDisplay})
		l.one(path+".accessory", c.Accessory, []ComponentType{Button, Thumbnail})
	case Container:
		l.list(path+".components", c.Components, 1, 40, inContainer)
		l.number(path+".accent_color", valueOr(c.AccentColor, 0), 0, 0xFFFFFF)
	case Label:
		l.text(path+".label", c.Label, 1, 45)
		l.text(path+".description", c.Description, 0, 100)
		l.one(path+".component", c.Component, inLabel)
	case TextDisplay:
		l.text(path+".content", c.Content, 1, 4000)
		l.textLength += length(c.Content)
	case Thumbnail:
		l.media(path+".media", c.Media)
		l.text(path+".description", c.Description, 0, 1024)
	case MediaGallery:
		l.count(path+".items", len(c.Items), 1, 10)
		for i := range c.Items {
			l.media(index(path+".items", i)+".media", &c.Items[i].Media)
			l.text(index(path+".items", i)+".description", valueOr(c.Items[i].Description, ""), 0, 1024)
		}
	case FileDisplay:
		l.media(path+".file", c.File)
		l.require(c.File == nil || c.File.AttachmentID != 0, path+".file.url", "COMPONENT_FILE_NOT_ATTACHMENT", "Only attachment:// references are supported.")
	case Separator:
		c.Spacing, c.Divider = cmp.Or(c.Spacing, 1), cmp.Or(c.Divider, new(true))
		l.number(path+".spacing", c.Spacing, 1, 2)
	default:
		l.input(path, c)
	}
}

func (l *layout) media(path string, media *Media) {
	if l.present(media != nil, path); media != nil {
		l.resolve(path, media)
	}
}

func (l *layout) row(path string, c *Component) {
	if l.modal {
		l.list(path+".components", c.Components, 1, 1, []ComponentType{TextInput})
		if len(c.Components) == 1 {
			l.text(path+".components.0.label", c.Components[0].Label, 1, 45)
		}
		return
	}
	l.list(path+".components", c.Components, 1, 5, inMessageRow)
	hasSelect := slices.ContainsFunc(c.Components, func(child Component) bool { return child.Type.IsSelect() })
	l.require(!hasSelect || len(c.Components) == 1, path+".components", "COMPONENT_LAYOUT_WIDTH_EXCEEDED", "A select menu must be alone in its row.")
}

func (l *layout) customID(path string, c *Component) {
	l.text(path+".custom_id", c.CustomID, 1, 100)
	l.require(!l.customIDs[c.CustomID], path+".custom_id", "COMPONENT_CUSTOM_ID_DUPLICATED", "Component custom id cannot be duplicated")
	l.customIDs[c.CustomID] = true
}

func (l *layout) button(path string, c *Component) {
	const link, premium = 5, 6
	l.number(path+".style", c.Style, 1, premium)
	l.text(path+".label", c.Label, 0, 80)
	l.emoji(path, c.Emoji)
	if c.Style == premium {
		l.present(c.SKUID != 0, path+".sku_id")
		l.require(c.CustomID+c.Label+c.URL == "" && c.Emoji == nil, path, "BUTTON_COMPONENT_PREMIUM_INVALID", "A premium button has only a sku_id.")
		return
	}
	l.present(c.Label != "" || c.Emoji != nil, path+".label")
	l.require(c.CustomID == "" || c.URL == "", path, "BUTTON_COMPONENT_CUSTOM_ID_URL_MUTUALLY_EXCLUSIVE", "A custom id and a url cannot both be specified")
	if c.Style == link {
		l.url(path+".url", c.URL, 512, "http", "https", "discord")
	} else {
		l.customID(path, c)
	}
}

func (l *layout) emoji(path string, e *Emoji) {
	l.require(e == nil || e.ID != 0 || isEmoji(e.Name), path+".emoji.name", "COMPONENT_INVALID_EMOJI", "Invalid emoji")
}

func (l *layout) input(path string, c *Component) {
	l.customID(path, c)
	if l.modal {
		l.require(!c.Disabled, path+".disabled", "COMPONENT_DISABLED_IN_MODAL", "Components in a modal cannot be disabled.")
		c.Required = new(c.Type != Checkbox && valueOr(c.Required, true))
	}
	switch c.Type {
	case Checkbox:
	case TextInput:
		l.number(path+".style", c.Style, 1, 2)
		l.number(path+".min_length", valueOr(c.MinLength, 0), 0, min(4000, valueOr(c.MaxLength, 4000)))
		l.number(path+".max_length", valueOr(c.MaxLength, 1), 1, 4000)
		l.text(path+".value", c.Value, 0, 4000)
		l.require(c.Style != 1 || !strings.ContainsAny(c.Value, "\r\n"), path+".value", "COMPONENT_VALIDATION_FAILED", "A short text input cannot hold a line break.")
		l.text(path+".placeholder", c.Placeholder, 0, 100)
	case RadioGroup:
		l.options(path, c, 2, 10)
	case CheckboxGroup:
		l.options(path, c, 1, 10)
		l.bounds(path, c, len(c.Options), 10)
	case FileUpload:
		l.count(path+".file_types", len(c.FileTypes), 0, 10)
		l.bounds(path, c, 1, 10)
	case StringSelect:
		l.text(path+".placeholder", c.Placeholder, 0, 150)
		l.bounds(path, c, 1, 25)
		l.options(path, c, *c.MaxValues, 25)
		preset := len(without(c.Options, func(o SelectOption) bool { return !o.Default }))
		l.require(preset <= *c.MaxValues, path+".options", "COMPONENT_TOO_MANY_DEFAULT_VALUES", "More options are default than max_values allows.")
	default:
		l.text(path+".placeholder", c.Placeholder, 0, 150)
		l.bounds(path, c, 1, 25)
		if len(c.DefaultValues) > 0 {
			l.count(path+".default_values", len(c.DefaultValues), *c.MinValues, *c.MaxValues)
		}
	}
}

func (l *layout) bounds(path string, c *Component, usualMax, most int) {
	c.MinValues, c.MaxValues = cmp.Or(c.MinValues, new(1)), cmp.Or(c.MaxValues, &usualMax)
	least := 0
	if l.modal && *c.Required {
		least = 1
	}
	l.number(path+".max_values", *c.MaxValues, 1, most)
	l.number(path+".min_values", *c.MinValues, least, *c.MaxValues)
}

func (l *layout) options(path string, c *Component, least, most int) {
	l.count(path+".options", len(c.Options), least, most)
	seen := map[string]bool{}
	for i, o := range c.Options {
		path := index(path+".options", i)
		l.text(path+".label", o.Label, 1, 100)
		l.text(path+".value", o.Value, 1, 100)
		l.text(path+".description", o.Description, 0, 100)
		l.emoji(path, o.Emoji)
		l.require(!seen[o.Value], path+".value", "SELECT_COMPONENT_OPTION_VALUE_DUPLICATED", "The specified option value is already used")
		seen[o.Value] = true
	}
}
