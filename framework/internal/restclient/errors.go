package restclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

// Transient reports whether the same request may succeed later: it met a network
// error, a timeout, a 429 or a 5xx. Whether it took effect is then unknown.
func Transient(err error) bool {
	if status := StatusOf(err); status != 0 {
		return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	}
	failure, ok := errors.AsType[*url.Error](err)
	network := ok && failure.Op != "parse" // url.Parse returns the same type
	return errors.Is(err, context.DeadlineExceeded) || network && !errors.Is(err, context.Canceled)
}

// StatusOf returns the HTTP status behind err, or zero.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*rest.Error](err); ok && refusal.Response != nil {
		return refusal.Response.StatusCode
	}
	return 0
}

// minTokenLength keeps a mistaken one-letter token from masking half an error.
const minTokenLength = 8

func (c *Client) redact(s string, r route) string {
	if len(r.token) < minTokenLength {
		return redact.String(s, c.config.Token)
	}
	return redact.String(s, c.config.Token, r.token)
}

func (c *Client) safeURL(call *call) *url.URL {
	u := call.request.URL
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: c.redact(u.Path, call.route), RawQuery: c.redact(u.RawQuery, call.route)}
}

func (c *Client) networkError(call *call, err error) error {
	// A garbled reply is quoted in the error, and may echo the request.
	if clean := c.redact(err.Error(), call.route); clean != err.Error() {
		err = errors.New(clean)
	}
	return &url.Error{Op: call.request.Method, URL: c.safeURL(call).String(), Err: err}
}

// maxErrorBody cuts short the web pages that proxies answer with.
const maxErrorBody = 1000

// restError builds disgo's error with no token anywhere in it, however it is printed.
func (c *Client) restError(call *call, response *http.Response, reply []byte) *rest.Error {
	request := &http.Request{Method: call.request.Method, URL: c.safeURL(call), Header: call.request.Header.Clone()}
	request.Header.Del("Authorization")
	refusal := &rest.Error{
		Request: request,
		Response: &http.Response{
			Status: response.Status, StatusCode: response.StatusCode, Header: response.Header,
			Body: http.NoBody, Request: request,
		},
		RsBody: []byte(c.redact(string(reply), call.route)),
	}
	if call.body.ContentType == contentTypeJSON {
		refusal.RqBody = []byte(c.redact(string(call.body.Bytes), call.route))
	}
	if json.Unmarshal(reply, refusal) != nil && len(refusal.RsBody) > maxErrorBody {
		refusal.RsBody = refusal.RsBody[:maxErrorBody]
	}
	var tree any
	err := json.Unmarshal([]byte(c.redact(string(refusal.Errors), call.route)), &tree)
	refusal.Message, refusal.Errors = c.redact(refusal.Message, call.route), nil
	if err == nil && tree != nil {
		refusal.Errors, _ = json.Marshal(printable(tree)) // it was JSON a moment ago
	}
	return refusal
}

// printable reshapes a tree of form errors into the only shape that disgo prints
// without panicking: objects all the way down to lists named _errors.
func printable(tree any) map[string]any {
	shaped := map[string]any{}
	switch node := tree.(type) {
	case []any:
		for i, child := range node {
			shaped[strconv.Itoa(i)] = printable(child)
		}
	case map[string]any:
		for key, child := range node {
			if key == "_errors" {
				shaped[key] = errorList(child)
			} else {
				shaped[key] = printable(child)
			}
		}
	default:
		shaped["_errors"] = errorList(node)
	}
	return shaped
}

func errorList(node any) []any {
	list, ok := node.([]any)
	if !ok {
		list = []any{node}
	}
	for i, entry := range list {
		if _, ok := entry.(map[string]any); !ok {
			text, _ := json.Marshal(entry) // as above
			list[i] = map[string]any{"code": "INVALID", "message": string(text)}
		}
	}
	return list
}

func (c *Client) usesBotToken(call *call) bool {
	return call.request.Header.Get("Authorization") == c.authorization
}

// knownRejection fails a request that would only repeat a token that Discord has rejected.
func (c *Client) knownRejection(call *call) error {
	if rejection := c.rejected.Load(); rejection != nil && c.usesBotToken(call) {
		return rejection
	}
	return nil
}

// noteRefusal marks the answers that Discord punishes a bot for drawing again and again.
func (c *Client) noteRefusal(call *call, refusal *rest.Error, outcome *ratelimit.Outcome) {
	switch refusal.Response.StatusCode {
	case http.StatusUnauthorized:
		outcome.Refusal = refusal
		// Other codes, and routes with a token in the path, speak of some other credential.
		badBotToken := c.usesBotToken(call) && call.route.token == "" && refusal.Code == 0
		if badBotToken && c.rejected.CompareAndSwap(nil, refusal) && c.config.OnUnauthorized != nil {
			c.config.OnUnauthorized()
		}
	case http.StatusForbidden:
		outcome.Refusal = refusal
	case http.StatusNotFound:
		// An interaction's webhook is unknown only until it is acknowledged.
		if refusal.Code == rest.JSONErrorCodeUnknownWebhook && !call.route.interaction {
			outcome.Refusal = refusal
		}
	}
}
