package restclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/limits"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

const contentTypeJSON = "application/json"

// Body is an encoded request body that is safe to send, as often as needed.
type Body struct {
	Bytes       []byte
	ContentType string
	// CustomIDs are those of every component, and of a modal itself.
	CustomIDs []string

	message        bool // it creates or edits one
	edits          bool
	features       features
	enforcesNonce  bool
	setsComponents bool
	addsFiles      bool   // to those that a message has, so that a repeat would add them twice
	unlisted       *draft // of an edit whose attachments lack the files that the message has
}

// features are the parts of a message that need a permission of their own.
type features uint8

const (
	hasEmbeds features = 1 << iota
	hasFiles
	hasPoll
	hasStickers
	isReply
)

// Prepare does to a message, an edit, a forum post or an interaction response
// all that [Client.Do] does before sending: it encodes it with its files, turns
// mentions off unless they were asked for, checks Discord's limits (a
// [*limits.Error]), and waits until its component IDs are committed.
func (c *Client) Prepare(ctx context.Context, body any) (*Body, error) {
	return c.prepare(ctx, body, unknownAction)
}

func (c *Client) prepare(ctx context.Context, value any, act action) (*Body, error) {
	if prepared, ok := value.(*Body); ok && prepared != nil {
		return prepared, nil
	}
	if value == nil || act == otherAction || act == deleteMessage || act == deleteMessages {
		return plainBody(value)
	}
	body, err := messageBody(value, act)
	if err != nil {
		c.GiveUp(value)
		return nil, err
	}
	if len(body.CustomIDs) > 0 && c.config.IDs != nil {
		if err := c.config.IDs.Commit(ctx, body.CustomIDs...); err != nil {
			c.GiveUp(value)
			return nil, fmt.Errorf("nothing was sent, because its component IDs could not be stored: %w", err)
		}
	}
	return body, nil
}

// plainBody encodes a body that is no message.
func plainBody(value any) (*Body, error) {
	switch v := value.(type) {
	case nil:
		return &Body{}, nil
	case *discord.MultipartBuffer:
		return &Body{Bytes: v.Buffer.Bytes(), ContentType: v.ContentType}, nil
	case url.Values:
		return &Body{Bytes: []byte(v.Encode()), ContentType: "application/x-www-form-urlencoded"}, nil
	}
	data, err := encodeJSON(value)
	return &Body{Bytes: data, ContentType: contentTypeJSON}, err
}

func encodeJSON(value any) ([]byte, error) {
	switch v := value.(type) {
	case json.RawMessage:
		return v, nil
	case []byte:
		return v, nil
	}
	data, err := codec.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	return data, nil
}

// draft is a body on its way to being a [Body].
type draft struct {
	json    []byte
	uploads []upload

	// These are known once json is read.
	content *limits.Payload // the message, modal or choices
	holder  string          // the key that content is under, unless it is the whole body
	kind    contentKind
	// ownList says that the list of attachments is not the caller's, but was added for an alt text.
	ownList bool
}

type contentKind int

const (
	noContent contentKind = iota
	newMessage
	messageEdit
	modal
	suggestions
)

func messageBody(value any, act action) (*Body, error) {
	var d draft
	var err error
	switch v := value.(type) {
	case url.Values:
		return nil, errors.New("a message must be JSON or multipart, not a URL-encoded form")
	case *discord.MultipartBuffer:
		d.json, d.uploads, err = splitMultipart(v)
	default:
		t := mendTyped(value)
		if act == unknownAction {
			act = t.action
		}
		if d.json, err = encodeJSON(t.value); err == nil {
			d.uploads, err = readFiles(t.files)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := d.read(act); err != nil {
		return nil, err
	}
	if d.needsMending() {
		if err := d.mend(); err != nil {
			return nil, err
		}
		if err := d.read(act); err != nil {
			return nil, err
		}
	}
	return d.finish()
}

// read decodes the JSON and finds the part of it that has limits.
func (d *draft) read(act action) error {
	p := new(limits.Payload)
	if err := codec.Unmarshal(d.json, p); err != nil {
		return fmt.Errorf("the body is not a message as Discord defines it: %w", err)
	}
	d.content, d.kind = p, newMessage
	switch {
	case act == postToForum, act == unknownAction && p.Message != nil:
		d.content, d.holder = p.Message, "message"
		if p.Message == nil { // a plain thread
			d.kind = noContent
		}
	case act == answerInteraction, act == unknownAction && p.Type != 0:
		d.content, d.holder, d.kind = p.Data, "data", callbackContent(p.Type)
	case act == editMessage, act == unknownAction:
		d.kind = messageEdit
	}
	if d.content == nil && d.kind != noContent {
		d.content = new(limits.Payload)
	}
	return nil
}

func callbackContent(callbackType int) contentKind {
	switch discord.InteractionResponseType(callbackType) {
	case discord.InteractionResponseTypeCreateMessage:
		return newMessage
	case discord.InteractionResponseTypeUpdateMessage:
		return messageEdit
	case discord.InteractionResponseTypeModal:
		return modal
	case discord.InteractionResponseTypeAutocompleteResult:
		return suggestions
	default:
		return noContent
	}
}

func (d *draft) isMessage() bool { return d.kind == newMessage || d.kind == messageEdit }

func (d *draft) finish() (*Body, error) {
	customIDs, err := d.check()
	if err != nil {
		return nil, err
	}
	body := &Body{Bytes: d.json, ContentType: contentTypeJSON, CustomIDs: customIDs, message: d.isMessage()}
	if p := d.content; body.message {
		body.enforcesNonce = p.EnforceNonce && p.Nonce != nil && p.Nonce != ""
		body.edits = d.kind == messageEdit
		body.setsComponents = p.Components != nil
		body.addsFiles = len(d.uploads) > 0 && p.Attachments == nil
		if body.edits && d.ownList {
			body.unlisted = d
		}
		body.features = hasEmbeds.when(len(p.Embeds) > 0) | hasFiles.when(len(d.uploads) > 0) |
			hasPoll.when(p.Poll != nil) | hasStickers.when(len(p.StickerIDs) > 0) | isReply.when(p.Reference != nil)
	}
	if len(d.uploads) > 0 {
		body.Bytes, body.ContentType, err = joinMultipart(d.json, d.uploads)
	}
	return body, err
}

func (f features) when(present bool) features {
	if present {
		return f
	}
	return 0
}

func (d *draft) check() (customIDs []string, err error) {
	var uploads []string
	for _, u := range d.uploads {
		uploads = append(uploads, u.name)
	}
	switch d.kind {
	case newMessage:
		return limits.NewMessage(d.content, uploads)
	case messageEdit:
		return limits.Edit(d.content, uploads)
	case modal:
		return limits.Modal(d.content)
	case suggestions:
		return nil, limits.Autocomplete(d.content)
	default:
		return nil, nil
	}
}
