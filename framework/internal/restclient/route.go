package restclient

import (
	"hash/maphash"
	"net/http"
	"strconv"
	"strings"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

// action is what a request does to messages.
type action int

const (
	otherAction   action = iota
	unknownAction        // there is no route yet, so the body has to tell
	postToChannel
	postToWebhook
	postToForum
	editMessage
	answerInteraction
	deleteMessage
	deleteMessages
)

// route is what a request's method and path tell. It is read from the path, not
// from disgo's endpoint variables, so that endpoints of a plugin's own making
// are treated alike.
type route struct {
	action      action
	segments    []string
	resource    string // the top-level resource of the rate limit
	token       string // of a webhook or an interaction
	interaction bool
}

func (c *Client) routeOf(endpoint *rest.CompiledEndpoint) route {
	path, _, _ := strings.Cut(endpoint.URL, "?")
	s := strings.Split(strings.Trim(path, "/"), "/")
	r := route{segments: s}
	if len(s) < 2 {
		return r
	}
	top := 2
	switch s[0] {
	case "webhooks", "interactions":
		if len(s) > 2 {
			top, r.token = 3, s[2]
			r.interaction = s[0] == "interactions" || s[1] == c.applicationID.String() ||
				strings.Contains(endpoint.Endpoint.Route, "{interaction.token}")
		}
	case "channels", "guilds":
	case "applications":
		// Guild commands are limited by guild.
		if len(s) < 4 || s[2] != "guilds" {
			return r
		}
		top = 4
	default:
		return r
	}
	r.resource = strings.Join(s[:top], "/")
	r.action = actionOf(endpoint.Endpoint.Method, s[0], s[top:], r.token != "")
	return r
}

func actionOf(method, root string, below []string, hasToken bool) action {
	if root != "channels" && !hasToken {
		return otherAction
	}
	oneMessage := len(below) == 2 && below[0] == "messages"
	switch {
	case method == http.MethodPatch && oneMessage:
		return editMessage
	case method == http.MethodDelete && oneMessage:
		return deleteMessage
	case method != http.MethodPost:
		return otherAction
	}
	switch root + "/" + strings.Join(below, "/") {
	case "channels/messages":
		return postToChannel
	case "channels/messages/bulk-delete":
		return deleteMessages
	case "channels/threads":
		return postToForum
	case "webhooks/":
		return postToWebhook
	case "interactions/callback":
		return answerInteraction
	}
	return otherAction
}

// message returns the ID of the one message that is edited or deleted, or zero for @original.
func (r route) message() snowflake.ID {
	id, _ := snowflake.Parse(r.segments[len(r.segments)-1])
	return id
}

var bodySeed = maphash.MakeSeed()

// limitsFor describes a request to the rate limiter.
func (r route) limitsFor(endpoint *rest.Endpoint, body *Body) ratelimit.Request {
	return ratelimit.Request{
		Route:       endpoint.Method + " " + endpoint.Route,
		Resource:    r.resource,
		Target:      endpoint.Method + " " + r.target(body),
		Interaction: r.interaction,
	}
}

// target keeps of a request all that a permission could depend on.
func (r route) target(body *Body) string {
	s := r.segments
	path := strings.Join(s, "/")
	switch {
	case len(s) == 6 && s[2] == "members" && s[4] == "roles":
		return r.resource + "/roles/" + s[5] // a role is too high for every member or for none
	case body.message:
		return path + " " + strconv.Itoa(int(body.features))
	default:
		return path + " " + strconv.FormatUint(maphash.Bytes(bodySeed, body.Bytes), 16)
	}
}

// mendedPath corrects what disgo gets wrong in a URL.
func mendedPath(endpoint *rest.CompiledEndpoint) string {
	path := endpoint.URL
	if endpoint.Endpoint == rest.GetGlobalCommand || endpoint.Endpoint == rest.GetGuildCommand {
		path = strings.Replace(path, "/command/", "/commands/", 1)
	}
	return strings.ReplaceAll(path, "#", "%23") // the keycap emoji begins with one
}
