package limits

import "encoding/json"

// Payload is the part of a request's JSON that has limits. One type reads a
// message, a modal, an autocomplete result and the objects that wrap them, so
// that a body is decoded once before anyone knows which it is.
type Payload struct {
	// Type and Data are set in an interaction callback.
	Type int      `json:"type"`
	Data *Payload `json:"data"`
	// Message is set in a forum post.
	Message *Payload `json:"message"`

	Content         *string           `json:"content"`
	Embeds          []embed           `json:"embeds"`
	Components      []component       `json:"components"`
	StickerIDs      []json.RawMessage `json:"sticker_ids"`
	Attachments     []described       `json:"attachments"`
	AllowedMentions *mentions         `json:"allowed_mentions"`
	Poll            *poll             `json:"poll"`
	Reference       *reference        `json:"message_reference"`
	Theme           *struct{}         `json:"shared_client_theme"`
	Flags           int64             `json:"flags"`
	Nonce           any               `json:"nonce"` // a string or a number
	EnforceNonce    bool              `json:"enforce_nonce"`
	Username        string            `json:"username"`
	ThreadName      string            `json:"thread_name"`

	CustomID string   `json:"custom_id"`
	Title    string   `json:"title"`
	Choices  []choice `json:"choices"`
}

type embed struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	URL         string `json:"url"`
	Color       *int   `json:"color"`
	Footer      struct {
		Text string `json:"text"`
	} `json:"footer"`
	Author struct {
		Name string `json:"name"`
	} `json:"author"`
	Fields []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"fields"`
}

type described struct {
	Description string `json:"description"`
}

type mentions struct {
	Parse []string          `json:"parse"`
	Users []json.RawMessage `json:"users"`
	Roles []json.RawMessage `json:"roles"`
}

type poll struct {
	Question pollMedia `json:"question"`
	Answers  []struct {
		Media pollMedia `json:"poll_media"`
	} `json:"answers"`
	Duration *int `json:"duration"`
}

type pollMedia struct {
	Text string `json:"text"`
}

type reference struct {
	Type int `json:"type"`
}

type choice struct {
	Name  string `json:"name"`
	Value any    `json:"value"` // a string or a number
}

type component struct {
	Type        kind        `json:"type"`
	ID          int64       `json:"id"`
	CustomID    string      `json:"custom_id"`
	Disabled    bool        `json:"disabled"`
	Required    *bool       `json:"required"`
	Components  []component `json:"components"`
	Component   *component  `json:"component"`
	Accessory   *component  `json:"accessory"`
	Label       string      `json:"label"`
	Description string      `json:"description"`
	Content     string      `json:"content"`
	Placeholder string      `json:"placeholder"`
	Value       any         `json:"value"` // a string, or a checkbox's boolean

	Style int       `json:"style"`
	URL   string    `json:"url"`
	SKU   any       `json:"sku_id"`
	Emoji *struct{} `json:"emoji"`

	Options       []option   `json:"options"`
	DefaultValues []struct{} `json:"default_values"`
	MinValues     *int       `json:"min_values"`
	MaxValues     *int       `json:"max_values"`
	MinLength     *int       `json:"min_length"`
	MaxLength     *int       `json:"max_length"`
	FileTypes     []string   `json:"file_types"`

	Items       []described `json:"items"`
	Spacing     *int        `json:"spacing"`
	AccentColor *int        `json:"accent_color"`
	File        struct {
		URL string `json:"url"`
	} `json:"file"`
}

type option struct {
	Label       string `json:"label"`
	Value       string `json:"value"`
	Description string `json:"description"`
}
