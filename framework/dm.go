package framework

import (
	"context"
	"errors"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// ErrDMsClosed says that a user takes no direct messages from the bot: they have closed them, blocked it, or share no guild with it.
var ErrDMsClosed = errors.New("the user takes no direct messages from the bot")

// SendDM sends the user a direct message. If they do not take one, the error is [ErrDMsClosed] to errors.Is.
func SendDM(ctx context.Context, api rest.Rest, user snowflake.ID, message discord.MessageCreate) (sent *discord.Message, err error) {
	channel, err := api.CreateDMChannel(user, rest.WithCtx(ctx))
	if err == nil {
		sent, err = api.CreateMessage(channel.ID(), message, rest.WithCtx(ctx))
	}
	if dmsClosed(err) {
		return nil, fmt.Errorf("%w: %w", ErrDMsClosed, err)
	}
	return sent, err
}

func dmsClosed(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeCannotSendMessagesToThisUser, rest.JSONErrorCodeCannotSendMessagesToThisUserDueToHavingNoMutualGuilds)
}
