package roles

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// problem is a refusal that has yet to be put into someone's language.
type problem struct {
	key  string
	args framework.Args
}

func (p *problem) Error() string { return p.key }

func refuse(key string, args framework.Args) error { return &problem{"roles." + key, args} }

var errNoPanel = refuse("gone", nil)

// refuseUnfit words the outcome of vetting roles.
func refuseUnfit(err error) error {
	unfit, ok := errors.AsType[*ranks.UnfitError](err)
	if !ok {
		return err
	}
	return refuse("unsafe."+string(unfit.Reason), framework.Args{
		"Role": framework.Escape(unfit.Role.Name), "Permissions": framework.PermissionNames(unfit.Powers), "Channel": discord.ChannelMention(unfit.Channel),
	})
}

// explain is middleware that turns what the user can understand or mend into a refusal.
func explain(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
	err := next(ctx)
	if p, ok := errors.AsType[*problem](err); ok {
		return framework.Refuse(e.T(p.key, p.args))
	}
	if errors.Is(err, publisher.ErrFull) {
		return framework.Refuse(e.T("roles.log_full"))
	}
	return err
}

// deleted reports whether Discord says that a panel's message no longer exists.
func deleted(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage, rest.JSONErrorCodeUnknownChannel)
}

func forbidden(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeMissingAccess, rest.JSONErrorCodeLackPermissionsToPerformAction)
}

// rejected reports whether Discord refused the request itself: it took no effect, and would be refused again.
func rejected(err error) bool {
	answer, ok := errors.AsType[*rest.Error](err)
	return ok && answer.Response != nil &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}, answer.Response.StatusCode)
}
