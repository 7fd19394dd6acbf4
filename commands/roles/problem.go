package roles

import (
	"errors"
	"net/http"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// problem is a refusal that has yet to be put into someone's language.
type problem struct { //nolint:errname // it reads better at its many uses
	key  string
	args framework.Args
}

func (p *problem) Error() string { return p.key }

// refuse takes the argument Role as a role's bare name.
func refuse(key string, args framework.Args) error {
	if name, ok := args["Role"].(string); ok {
		args["Role"] = framework.Escape(name)
	}
	return &problem{"roles." + key, args}
}

// explain turns what the user can understand or mend into a refusal, and passes on anything else.
func explain(i *framework.Interaction, err error) error {
	if p, ok := errors.AsType[*problem](err); ok {
		return framework.Refuse(i.T(p.key, p.args))
	}
	if errors.Is(err, errNoPanel) {
		return framework.Refuse(i.T("roles.gone"))
	}
	if errors.Is(err, publisher.ErrFull) {
		return framework.Refuse(i.T("roles.log_full"))
	}
	return err
}

// deleted reports whether Discord says that a panel's message no longer exists.
func deleted(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage, rest.JSONErrorCodeUnknownChannel, rest.JSONErrorCodeUnknownGuild)
}

func forbidden(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeMissingAccess, rest.JSONErrorCodeLackPermissionsToPerformAction)
}

// rejected reports whether Discord refused the request itself: it took no effect, and would be refused again.
func rejected(err error) bool {
	answer, ok := errors.AsType[*rest.Error](err)
	if !ok || answer.Response == nil {
		return false
	}
	status := answer.Response.StatusCode
	return status == http.StatusBadRequest || status == http.StatusForbidden || status == http.StatusNotFound
}
