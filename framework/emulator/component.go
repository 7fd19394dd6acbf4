package emulator

import "encoding/json"

// ComponentType is Discord's number for a kind of component.
type ComponentType int

// The kinds of component.
const (
	ActionRow         ComponentType = 1
	Button            ComponentType = 2
	StringSelect      ComponentType = 3
	TextInput         ComponentType = 4
	UserSelect        ComponentType = 5
	RoleSelect        ComponentType = 6
	MentionableSelect ComponentType = 7
	ChannelSelect     ComponentType = 8
	Section           ComponentType = 9
	TextDisplay       ComponentType = 10
	Thumbnail         ComponentType = 11
	MediaGallery      ComponentType = 12
	FileDisplay       ComponentType = 13
	Separator         ComponentType = 14
	Container         ComponentType = 17
	Label             ComponentType = 18
	FileUpload        ComponentType = 19
	RadioGroup        ComponentType = 21
	CheckboxGroup     ComponentType = 22
	Checkbox          ComponentType = 23
)

// IsSelect reports whether t is one of the five select menus.
func (t ComponentType) IsSelect() bool {
	return t == StringSelect || t >= UserSelect && t <= ChannelSelect
}

// Component is any component of a message or modal; Type says which fields apply. Discord's defaults are
// filled in, so a select's MinValues and MaxValues and a modal input's Required are never nil.
type Component struct {
	Type        ComponentType `json:"type"`
	ID          int           `json:"id"`
	CustomID    string        `json:"custom_id,omitempty"`
	Style       int           `json:"style,omitempty"`
	Label       string        `json:"label,omitempty"`
	Description string        `json:"description,omitempty"`
	Content     string        `json:"content,omitempty"`
	Emoji       *Emoji        `json:"emoji,omitempty"`
	URL         string        `json:"url,omitempty"`
	SKUID       ID            `json:"sku_id,omitempty"`
	Disabled    bool          `json:"disabled,omitempty"`

	Placeholder   string         `json:"placeholder,omitempty"`
	Options       []SelectOption `json:"options,omitempty"`
	DefaultValues []DefaultValue `json:"default_values,omitempty"`
	ChannelTypes  []ChannelType  `json:"channel_types,omitempty"`
	FileTypes     []string       `json:"file_types,omitempty"`
	MinValues     *int           `json:"min_values,omitempty"`
	MaxValues     *int           `json:"max_values,omitempty"`
	MinLength     *int           `json:"min_length,omitempty"`
	MaxLength     *int           `json:"max_length,omitempty"`
	Required      *bool          `json:"required,omitempty"`
	Value         string         `json:"value,omitempty"`
	Default       bool           `json:"default,omitempty"`

	Media       *Media        `json:"media,omitempty"`
	File        *Media        `json:"file,omitempty"`
	Items       []GalleryItem `json:"items,omitempty"`
	Spoiler     bool          `json:"spoiler,omitempty"`
	Divider     *bool         `json:"divider,omitempty"`
	Spacing     int           `json:"spacing,omitempty"`
	AccentColor *int          `json:"accent_color,omitempty"`

	Components []Component `json:"components,omitempty"`
	Accessory  *Component  `json:"accessory,omitempty"`
	Component  *Component  `json:"component,omitempty"` // a label's input
}

// SelectOption is an entry of a string select, radio group or checkbox group.
type SelectOption struct {
	Label       string `json:"label"`
	Value       string `json:"value"`
	Description string `json:"description,omitempty"`
	Emoji       *Emoji `json:"emoji,omitempty"`
	Default     bool   `json:"default,omitempty"`
}

// DefaultValue is a user, role or channel that a select starts with.
type DefaultValue struct {
	ID   ID     `json:"id"`
	Type string `json:"type"`
}

// GalleryItem is one picture of a media gallery.
type GalleryItem struct {
	Media       Media   `json:"media"`
	Description *string `json:"description"`
	Spoiler     bool    `json:"spoiler"`
}

// Modal is a form that the bot opened for a user.
type Modal struct {
	CustomID   string      `json:"custom_id"`
	Title      string      `json:"title"`
	Components []Component `json:"components"`
}

// MarshalJSON adds the fields that Discord sends for some types even when they are empty.
func (c Component) MarshalJSON() ([]byte, error) {
	type plain Component
	switch c.Type {
	case Container, Thumbnail, FileDisplay:
		return json.Marshal(struct {
			plain
			Spoiler     bool    `json:"spoiler"`
			AccentColor *int    `json:"accent_color"`
			Description *string `json:"description"`
			Name        null    `json:"name"`
			Size        null    `json:"size"`
		}{plain: plain(c), Spoiler: c.Spoiler, AccentColor: c.AccentColor, Description: orNull(c.Description)})
	default:
		return json.Marshal(plain(c))
	}
}

// Flatten lists components and all that they hold, in reading order.
func Flatten(components []Component) []Component {
	var all []Component
	walk(components, func(c *Component) { all = append(all, *c) })
	return all
}

func walk(components []Component, visit func(*Component)) {
	for i := range components {
		components[i].walk(visit)
	}
}

func (c *Component) walk(visit func(*Component)) {
	visit(c)
	walk(c.Components, visit)
	for _, child := range []*Component{c.Accessory, c.Component} {
		if child != nil {
			child.walk(visit)
		}
	}
}
