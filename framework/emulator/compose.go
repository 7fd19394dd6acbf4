package emulator

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// messageBody creates or edits a message, by any route.
type messageBody struct {
	Content         optional[string]          `json:"content"`
	Embeds          optional[[]Embed]         `json:"embeds"`
	Components      optional[[]Component]     `json:"components"`
	Attachments     optional[[]attachmentRef] `json:"attachments"`
	Flags           *MessageFlags             `json:"flags"`
	AllowedMentions *allowedMentions          `json:"allowed_mentions"`
	Nonce           json.RawMessage           `json:"nonce"`
	EnforceNonce    bool                      `json:"enforce_nonce"`
	Reference       *messageReference         `json:"message_reference"`
	TTS             bool                      `json:"tts"`
	StickerIDs      []ID                      `json:"sticker_ids"`
	Poll            *pollBody                 `json:"poll"`

	uploads   []upload
	avatarURL string
	fileLimit int // zero: the default
}

type attachmentRef struct {
	ID          ID               `json:"id"`
	Filename    string           `json:"filename"`
	Description optional[string] `json:"description"`
	Title       string           `json:"title"`
	Spoiler     *bool            `json:"is_spoiler"`
}

type messageReference struct {
	Type          int   `json:"type"`
	MessageID     ID    `json:"message_id"`
	ChannelID     ID    `json:"channel_id"`
	GuildID       ID    `json:"guild_id"`
	FailIfMissing *bool `json:"fail_if_not_exists"`
}

func (c *call) messageBody() (messageBody, error) {
	body := messageBody{uploads: c.uploads}
	if c.interaction != nil {
		body.fileLimit = c.interaction.fileLimit
	}
	err := c.decode(&body)
	return body, err
}

func (b *messageBody) flags() MessageFlags { return valueOr(b.Flags, 0) }

// needs is the permissions that a new message takes, besides the one to send at all.
func (b *messageBody) needs() (needed Permissions) {
	for permission, used := range map[Permissions]bool{
		EmbedLinks: len(b.Embeds.value) > 0, AttachFiles: len(b.uploads) > 0, SendPolls: b.Poll != nil,
		ReadMessageHistory: b.Reference != nil && b.Reference.Type == referenceReply,
	} {
		if used {
			needed |= permission
		}
	}
	return needed
}

// compose applies a body to a message, or leaves the message as it was and says what is wrong.
func (d *Discord) compose(m *message, body messageBody) error {
	if slices.ContainsFunc(body.uploads, func(u upload) bool { return len(u.Data) > cmp.Or(body.fileLimit, defaultFileLimit) }) {
		return errTooLarge
	}
	if body.flags()&flagVoiceMessage != 0 {
		return uncovered("voice messages")
	}
	next := m.Message
	body.Content.assign(&next.Content)
	if body.Flags != nil {
		next.Flags = next.Flags&^FlagSuppressEmbeds | *body.Flags&(FlagSuppressEmbeds|FlagComponentsV2)
	}
	var f form
	f.text("content", next.Content, 0, 2000)
	next.Attachments = d.attachments(&f, next.Attachments, body)
	resolve := func(path string, media *Media) { d.resolveMedia(&f, path, media, next.Attachments) }
	if body.Embeds.set {
		next.Embeds = orEmpty(body.Embeds.value)
		checkEmbeds(&f, next.Embeds, resolve)
	}
	v2 := next.Flags&FlagComponentsV2 != 0
	if body.Components.set {
		next.Components = orEmpty(body.Components.value)
		checkMessageComponents(&f, next.Components, v2, resolve)
	}
	const legacy = "MESSAGE_CANNOT_USE_LEGACY_FIELDS_WITH_COMPONENTS_V2"
	f.require(!v2 || next.Content == "", "content", legacy, "The 'content' field cannot be used with IS_COMPONENTS_V2.")
	f.require(!v2 || len(next.Embeds) == 0, "embeds", legacy, "The 'embeds' field cannot be used with IS_COMPONENTS_V2.")
	if body.Poll != nil {
		next.Poll = body.Poll.poll(&f, d.Now())
	}
	f.require(!v2 || next.Poll == nil && len(next.Stickers) == 0, "flags", legacy, "Polls and stickers cannot be used with IS_COMPONENTS_V2.")
	body.AllowedMentions.check(&f)
	if err := f.err(); err != nil {
		return err
	}
	switch empty := next.empty(); {
	case next.Forwarded != nil && !empty:
		return errForwardWithContent
	case next.Forwarded == nil && empty:
		return errEmptyMessage
	}
	m.Message = next
	if body.Content.set || body.Components.set && v2 {
		d.ping(m, body.AllowedMentions)
	}
	return nil
}

func (m Message) empty() bool {
	return strings.TrimSpace(m.Content) == "" && len(m.Embeds)+len(m.Components)+len(m.Attachments)+len(m.Stickers) == 0 && m.Poll == nil
}

func (d *Discord) edit(m *message, body messageBody) error {
	switch {
	case m.Type.isSystem():
		return errSystemMessage
	case m.Poll != nil || body.Poll != nil && !m.Loading():
		return errPollEdit
	case len(body.StickerIDs) > 0:
		return errStickerEdit
	}
	before := m.Components
	if err := d.compose(m, body); err != nil {
		return err
	}
	m.resetPicks(before)
	if m.Poll != nil {
		d.openPolls.add(m.ID)
	}
	if !m.Loading() {
		m.Edited = d.Now()
	}
	m.Flags &^= FlagLoading
	d.messageEvent(m, "MESSAGE_UPDATE", nil)
	return nil
}

// attachments is what a message has after an edit: those it had, unless the body lists which to keep,
// and then the uploads.
func (d *Discord) attachments(f *form, had []Attachment, body messageBody) []Attachment {
	refs := body.Attachments.value
	out := without(had, func(a Attachment) bool {
		return body.Attachments.set && !slices.ContainsFunc(refs, func(r attachmentRef) bool { return r.ID == a.ID })
	})
	if n := len(out) + len(body.uploads); n > 10 {
		f.count("attachments", n, 0, 10)
		return out
	}
	for i, ref := range refs {
		kept := slices.ContainsFunc(out, func(a Attachment) bool { return a.ID == ref.ID })
		uploaded := slices.ContainsFunc(body.uploads, func(u upload) bool { return u.key == ref.ID.String() })
		f.require(kept || uploaded, index("attachments", i), "ATTACHMENT_NOT_FOUND", "Attachment data not found")
		f.text(index("attachments", i)+".description", ref.Description.value, 0, 1024)
	}
	for i, kept := range out {
		ref, _ := find(refs, func(r attachmentRef) bool { return r.ID == kept.ID })
		out[i] = ref.describe(kept)
	}
	for _, u := range body.uploads {
		ref, _ := find(refs, func(r attachmentRef) bool { return r.ID.String() == u.key })
		u.Name = cmp.Or(ref.Filename, u.Name)
		out = append(out, ref.describe(d.storeFile(u.File)))
	}
	return out
}

func (r attachmentRef) describe(a Attachment) Attachment {
	const spoiler = 1 << 3
	r.Description.assign(&a.Description)
	a.Title = cmp.Or(r.Title, a.Title)
	if r.Spoiler != nil {
		if a.Flags = 0; *r.Spoiler {
			a.Flags = spoiler
		}
	}
	return a
}

func (d *Discord) resolveMedia(f *form, path string, media *Media, attachments []Attachment) {
	name, uploaded := strings.CutPrefix(media.URL, "attachment://")
	attachment, found := find(attachments, func(a Attachment) bool { return uploaded && a.Filename == name || a.URL == media.URL })
	switch {
	case found:
		media.URL, media.AttachmentID = attachment.URL, attachment.ID
	case uploaded:
		f.require(false, path+".url", "UNFURLED_MEDIA_ITEM_REFERENCED_ATTACHMENT_NOT_FOUND", "The referenced attachment was not found.")
	default:
		media.AttachmentID = 0
		f.url(path+".url", media.URL, 2048, "http", "https")
	}
	media.ID, media.ProxyURL = d.newID(), media.URL
}

func (f *form) url(path, address string, most int, schemes ...string) {
	f.text(path, address, 0, most)
	parsed, err := url.Parse(address)
	f.require(err == nil && parsed.Host != "" && slices.Contains(schemes, parsed.Scheme), path, "URL_TYPE_INVALID_URL", "Not a well formed URL.")
}

// checkEmbeds also trims their text, as Discord does before it counts.
func checkEmbeds(f *form, embeds []Embed, resolve func(string, *Media)) {
	f.count("embeds", len(embeds), 0, 10)
	total := 0
	text := func(path string, value *string, most int) {
		*value = strings.TrimSpace(*value)
		f.text(path, *value, 0, most)
		total += length(*value)
	}
	for i := range embeds {
		e, path := &embeds[i], index("embeds", i)
		e.Type, e.Timestamp = "rich", e.Timestamp.UTC()
		f.number(path+".timestamp", e.Timestamp.Year(), 1, 9999)
		text(path+".title", &e.Title, 256)
		text(path+".description", &e.Description, 4096)
		text(path+".author.name", &e.Author.Name, 256)
		text(path+".footer.text", &e.Footer.Text, 2048)
		f.number(path+".color", e.Color, 0, 0xFFFFFF)
		f.count(path+".fields", len(e.Fields), 0, 25)
		for j := range e.Fields {
			text(index(path+".fields", j)+".name", &e.Fields[j].Name, 256)
			text(index(path+".fields", j)+".value", &e.Fields[j].Value, 1024)
		}
		if e.URL != "" {
			f.url(path+".url", e.URL, 2048, "http", "https")
		}
		if e.Image.URL != "" {
			resolve(path+".image", &e.Image)
		}
		if e.Thumbnail.URL != "" {
			resolve(path+".thumbnail", &e.Thumbnail)
		}
		for field, address := range map[string]*string{".author.icon": &e.Author.IconURL, ".footer.icon": &e.Footer.IconURL} {
			if icon := (Media{URL: *address}); icon.URL != "" {
				resolve(path+field, &icon)
				*address = icon.URL
			}
		}
		shown := e.Title + e.Description + e.Author.Name + e.Footer.Text + e.Image.URL + e.Thumbnail.URL
		f.present(shown != "" || len(e.Fields) > 0, path+".description")
	}
	f.require(total <= 6000, "embeds", "MAX_EMBED_SIZE_EXCEEDED", "Embed size exceeds maximum size of 6000")
}
