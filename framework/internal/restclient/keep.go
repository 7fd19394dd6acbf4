package restclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// A file's alt text can be sent only in a list of attachments, and an edit removes every file that its list omits.
// So an edit that adds such a file, and has no list of its own, gets one with the files that the message has.

// AddsFiles reports whether the edit adds files to those that the message has. A callback leaves it no time for its turn.
func AddsFiles(edit discord.MessageUpdate) bool {
	return len(edit.Files) > 0 && edit.Attachments == nil
}

// addFiles sends an edit that adds files. All such edits of a message take turns, on all replicas,
// since a list would omit a file that came after the message was read.
func (c *Client) addFiles(ctx context.Context, endpoint *rest.CompiledEndpoint, call *call) ([]byte, error) {
	if c.config.Cluster != nil {
		if unlock, err := c.config.Cluster.Lock(ctx, "files:"+c.messageOf(ctx, call).String()); err == nil {
			defer unlock()
		} else if call.body.unlisted != nil {
			return nil, fmt.Errorf("wait for the turn to add a file: %w", err)
		}
	}
	if call.body.unlisted == nil {
		return c.sendTracked(ctx, call)
	}
	get := *endpoint.Endpoint
	get.Method = http.MethodGet
	var current filesOfMessage
	if err := c.Do(&rest.CompiledEndpoint{Endpoint: &get, URL: endpoint.URL}, nil, &current, rest.WithCtx(ctx)); err != nil {
		c.GiveUp(call.body.unlisted.json)
		return nil, fmt.Errorf("read which files the message has: %w", err)
	}
	kept, body := current.ids(), *call.body
	call.body = &body
	for {
		if err := body.keep(kept); err != nil {
			return nil, err
		}
		call.request.Header.Set("Content-Type", body.ContentType)
		reply, err := c.sendTracked(ctx, call)
		// An embed may show another message's file, and only Discord can tell.
		own := withoutRefused(kept, len(current.Attachments), err)
		if len(own) == len(kept) {
			return reply, err
		}
		kept = own
	}
}

// updateAddingFiles returns the edit in a callback that adds files to the message which holds the component.
func updateAddingFiles(body any) (update discord.MessageUpdate, ok bool) {
	response, _ := mendTyped(body).value.(discord.InteractionResponse)
	update, _ = response.Data.(discord.MessageUpdate)
	return update, response.Type == discord.InteractionResponseTypeUpdateMessage && AddsFiles(update)
}

// deferThenEdit does in two requests what an update callback does in one.
func (c *Client) deferThenEdit(callback *rest.CompiledEndpoint, token string, update discord.MessageUpdate, rsBody any, opts []rest.RequestOpt) error {
	if err := c.Do(callback, discord.InteractionResponse{Type: discord.InteractionResponseTypeDeferredUpdateMessage}, rsBody, opts...); err != nil {
		return err
	}
	message, err := c.rest.UpdateInteractionResponse(c.applicationID, token, update, opts...)
	if answer, ok := rsBody.(*discord.InteractionCallbackResponse); ok {
		answer.Resource = &discord.InteractionCallbackResource{Type: discord.InteractionResponseTypeUpdateMessage, Message: message}
	}
	return err
}

// keep encodes the body anew, with the files first in its list of attachments.
func (b *Body) keep(files []discord.AttachmentKeep) error {
	payload, err := rewrite(b.unlisted.json, func(message object) (err error) {
		var list, added []any
		for _, file := range files {
			list = append(list, file)
		}
		if err = json.Unmarshal(message["attachments"], &added); err == nil {
			message["attachments"], err = json.Marshal(append(list, added...))
		}
		return err
	})
	if err == nil {
		b.Bytes, b.ContentType, err = joinMultipart(payload, b.unlisted.uploads)
	}
	return err
}

// withoutRefused drops the files, from the index first on, that err is a complaint about.
func withoutRefused(files []discord.AttachmentKeep, first int, err error) (others []discord.AttachmentKeep) {
	var complaints struct {
		Attachments object `json:"attachments"`
	}
	if refusal, ok := errors.AsType[*rest.Error](err); ok {
		_ = json.Unmarshal(refusal.Errors, &complaints) // any other refusal drops none
	}
	for i, file := range files {
		if i < first || complaints.Attachments[strconv.Itoa(i)] == nil {
			others = append(others, file)
		}
	}
	return others
}

// filesOfMessage reads a message's files. Those that an embed or a component shows are missing from its attachments.
type filesOfMessage struct {
	Attachments []discord.AttachmentKeep `json:"attachments"`
	Embeds      any                      `json:"embeds"`
	Components  any                      `json:"components"`
}

// attachmentURL finds the file's ID, which is the last folder.
var attachmentURL = regexp.MustCompile(`attachments/(?:\d+/)?(\d+)/[^/]+$`)

func (m filesOfMessage) ids() []discord.AttachmentKeep {
	files := slices.Clone(m.Attachments)
	var visit func(key string, node any)
	visit = func(key string, node any) {
		switch node := node.(type) {
		case []any:
			for _, child := range node {
				visit(key, child)
			}
		case map[string]any:
			for key, child := range node {
				visit(key, child)
			}
		case string:
			if match := attachmentURL.FindStringSubmatch(node); match != nil && (key == "url" || key == "icon_url") {
				if id, err := snowflake.Parse(match[1]); err == nil && !slices.Contains(files, discord.AttachmentKeep{ID: id}) {
					files = append(files, discord.AttachmentKeep{ID: id})
				}
			}
		}
	}
	visit("", []any{m.Embeds, m.Components})
	return files
}

// typedEdits hands edits to the client as they are. Once disgo has encoded one, an edit that adds a file with alt text
// looks like one that replaces all files.
type typedEdits struct{ rest.Rest }

func (r typedEdits) edit(endpoint *rest.CompiledEndpoint, update any, opts []rest.RequestOpt) (message *discord.Message, err error) {
	err = r.Do(endpoint, update, &message, opts...)
	return message, err
}

func (r typedEdits) CreateInteractionResponse(id snowflake.ID, token string, response discord.InteractionResponse, opts ...rest.RequestOpt) error {
	return r.Do(rest.CreateInteractionResponse.Compile(nil, id, token), response, nil, opts...)
}

func (r typedEdits) CreateInteractionResponseWithCallback(
	id snowflake.ID, token string, response discord.InteractionResponse, opts ...rest.RequestOpt,
) (*discord.InteractionCallbackResponse, error) {
	answer := new(discord.InteractionCallbackResponse)
	if err := r.Do(rest.CreateInteractionResponse.Compile(discord.QueryValues{"with_response": true}, id, token), response, answer, opts...); err != nil {
		return nil, err
	}
	return answer, nil
}

func (r typedEdits) UpdateMessage(channel, message snowflake.ID, update discord.MessageUpdate, opts ...rest.RequestOpt) (*discord.Message, error) {
	return r.edit(rest.UpdateMessage.Compile(nil, channel, message), update, opts)
}

func (r typedEdits) UpdateInteractionResponse(app snowflake.ID, token string, update discord.MessageUpdate, opts ...rest.RequestOpt) (*discord.Message, error) {
	return r.edit(rest.UpdateInteractionResponse.Compile(nil, app, token), update, opts)
}

func (r typedEdits) UpdateFollowupMessage(
	app snowflake.ID, token string, message snowflake.ID, update discord.MessageUpdate, opts ...rest.RequestOpt,
) (*discord.Message, error) {
	return r.edit(rest.UpdateFollowupMessage.Compile(nil, app, token, message), update, opts)
}

func (r typedEdits) UpdateWebhookMessage(
	webhook snowflake.ID, token string, message snowflake.ID, update discord.WebhookMessageUpdate, params rest.UpdateWebhookMessageParams, opts ...rest.RequestOpt,
) (*discord.Message, error) {
	return r.edit(rest.UpdateWebhookMessage.Compile(params.ToQueryValues(), webhook, token, message), update, opts)
}
