package framework

import (
	"context"
	"slices"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

const largestBulkDeletion = 100

// DeleteMessages deletes any number of a channel's messages, a hundred to a request. Discord refuses that for messages
// over two weeks old, so a hundred with such a one among them go singly. What is gone already is no error.
func DeleteMessages(ctx context.Context, api rest.Rest, channel snowflake.ID, messages []snowflake.ID, options ...rest.RequestOpt) error {
	options = with(options, rest.WithCtx(ctx))
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(messages))), largestBulkDeletion) {
		switch err := deleteBatch(api, channel, batch, options); {
		case rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownChannel):
			return nil
		case err != nil:
			return err
		}
	}
	return nil
}

func deleteBatch(api rest.Rest, channel snowflake.ID, batch []snowflake.ID, options []rest.RequestOpt) error {
	if len(batch) > 1 { // a bulk deletion takes two at least
		err := api.BulkDeleteMessages(channel, batch, options...)
		if !rest.IsJSONErrorCode(err, rest.JSONErrorCodeMessageTooOldToBulkDelete, rest.JSONErrorCodeUnknownMessage) {
			return err
		}
	}
	for _, message := range batch {
		if err := api.DeleteMessage(channel, message, options...); err != nil && !rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage) {
			return err
		}
	}
	return nil
}
