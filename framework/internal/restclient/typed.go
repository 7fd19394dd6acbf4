package restclient

import (
	"reflect"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

var noMentions = &discord.AllowedMentions{
	Parse: []discord.AllowedMentionType{},
	Roles: []snowflake.ID{},
	Users: []snowflake.ID{},
}

// Answer is a message that replies to another, and is posted even if that is gone, which disgo cannot ask for.
type Answer struct {
	discord.MessageCreate
	To struct {
		ID        snowflake.ID `json:"message_id"`
		MustExist bool         `json:"fail_if_not_exists"`
	} `json:"message_reference"`
}

// typed is one of disgo's bodies, with what its JSON does not tell.
type typed struct {
	value  any
	files  []*discord.File
	action action
}

// mendTyped takes the files out of disgo's bodies, and makes the usual mends on
// a copy before encoding, which is far cheaper than mending JSON afterwards.
func mendTyped(value any) typed {
	switch v := value.(type) {
	case discord.InteractionResponse:
		data := mendTyped(v.Data)
		v.Data, _ = data.value.(discord.InteractionResponseData)
		return typed{v, data.files, answerInteraction}
	case discord.MessageCreate:
		v.AllowedMentions = orNoMentions(v.AllowedMentions)
		return typed{v, v.Files, postToChannel}
	case Answer:
		v.AllowedMentions = orNoMentions(v.AllowedMentions)
		return typed{v, v.Files, postToChannel}
	case discord.MessageUpdate:
		v.AllowedMentions = orNoMentions(v.AllowedMentions)
		v.Embeds, v.Components, v.Attachments = notNull(v.Embeds), notNull(v.Components), notNull(v.Attachments)
		return typed{v, v.Files, editMessage}
	case discord.WebhookMessageCreate:
		v.AllowedMentions = orNoMentions(v.AllowedMentions)
		return typed{v, v.Files, postToWebhook}
	case discord.WebhookMessageUpdate:
		v.AllowedMentions = orNoMentions(v.AllowedMentions)
		v.Embeds, v.Components, v.Attachments = notNull(v.Embeds), notNull(v.Components), notNull(v.Attachments)
		return typed{v, v.Files, editMessage}
	case discord.ThreadChannelPostCreate:
		v.Message.AllowedMentions = orNoMentions(v.Message.AllowedMentions)
		return typed{v, v.Message.Files, postToForum}
	case discord.AutocompleteResult:
		v.Choices = *notNull(&v.Choices)
		return typed{value: v, action: unknownAction}
	case *discord.InteractionResponse, *discord.MessageCreate, *discord.MessageUpdate, *discord.WebhookMessageCreate,
		*discord.WebhookMessageUpdate, *discord.ThreadChannelPostCreate, *discord.AutocompleteResult:
		if pointer := reflect.ValueOf(v); !pointer.IsNil() {
			return mendTyped(pointer.Elem().Interface())
		}
	}
	return typed{value: value, action: unknownAction}
}

func orNoMentions(asked *discord.AllowedMentions) *discord.AllowedMentions {
	if asked == nil {
		return noMentions
	}
	return asked
}

// notNull makes a list that was set to nothing encode as [], which is how Discord is told to clear it.
func notNull[T any](list *[]T) *[]T {
	if list != nil && *list == nil {
		return &[]T{}
	}
	return list
}
