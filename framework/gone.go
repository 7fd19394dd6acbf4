package framework

import (
	"errors"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

// IgnoreGone returns nil if err says that a guild, channel, message, role or member is no longer there, and otherwise err.
// A job or a worker that returned such an error would be retried in vain.
func IgnoreGone(err error) error {
	if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok && unfit.Reason == ranks.Deleted {
		return nil
	}
	if errors.Is(err, state.ErrNotFound) || rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownGuild, rest.JSONErrorCodeUnknownChannel,
		rest.JSONErrorCodeUnknownMessage, rest.JSONErrorCodeUnknownRole, rest.JSONErrorCodeUnknownMember) {
		return nil
	}
	return err
}
