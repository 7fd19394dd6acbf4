package ratelimit

import (
	"net/http"
	"strconv"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// The scopes of a 429.
const (
	ScopeUser   = "user"
	ScopeShared = "shared"
	ScopeGlobal = "global"
)

// Outcome is what a response says about limits. The zero value means that none came.
type Outcome struct {
	// Scope and RetryAfter are set for a 429.
	Scope      string
	RetryAfter time.Duration
	// Refusal is for the caller to set when sending the same again is pointless
	// until someone mends a permission or a webhook.
	Refusal error

	status     int
	hash       string
	limit      int // zero without limit headers
	remaining  int
	resetAfter time.Duration
	window     float64
}

// Read returns the outcome of a response.
func Read(status int, header http.Header, body []byte) Outcome {
	o := Outcome{status: status}
	remaining, hasRemaining := number(header, "X-Ratelimit-Remaining")
	resetAfter, hasReset := number(header, "X-Ratelimit-Reset-After")
	if hasRemaining && hasReset {
		limit, _ := number(header, "X-Ratelimit-Limit")
		o.hash = header.Get("X-Ratelimit-Bucket")
		o.limit, o.remaining = int(max(limit, remaining, 1)), int(remaining)
		o.resetAfter = seconds(resetAfter)
		o.window, _ = number(header, "X-Ratelimit-Reset")
	}
	if status == http.StatusTooManyRequests {
		o.readThrottle(header, body)
	}
	return o
}

func (o *Outcome) readThrottle(header http.Header, body []byte) {
	var reply struct {
		RetryAfter float64 `json:"retry_after"`
		Global     bool    `json:"global"`
	}
	fromDiscord := codec.Unmarshal(body, &reply) == nil

	// The body has the fraction that the header rounds away.
	switch retryAfter, _ := number(header, "Retry-After"); {
	case reply.RetryAfter > 0:
		o.RetryAfter = seconds(reply.RetryAfter)
	case retryAfter > 0:
		o.RetryAfter = seconds(retryAfter)
	default:
		o.RetryAfter = time.Second
	}

	switch scope := header.Get("X-Ratelimit-Scope"); {
	case reply.Global, scope == ScopeGlobal, header.Get("X-Ratelimit-Global") == "true":
		o.Scope = ScopeGlobal
	case scope == ScopeShared:
		o.Scope = ScopeShared
	case scope == "" && !fromDiscord && o.limit == 0: // Cloudflare, which limits the whole address
		o.Scope = ScopeGlobal
	default:
		o.Scope = ScopeUser
	}
}

func (o Outcome) succeeded() bool {
	return o.status >= http.StatusOK && o.status < http.StatusMultipleChoices
}

func (o Outcome) invalid() bool {
	return o.status == http.StatusUnauthorized || o.status == http.StatusForbidden || o.Scope != "" && o.Scope != ScopeShared
}

func number(header http.Header, name string) (float64, bool) {
	text := header.Get(name)
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 0 && n < 1<<53) {
		return 0, false
	}
	return n, true
}

// seconds adds the millisecond that Discord may have rounded off. No limit of
// Discord's lasts longer than a day.
func seconds(s float64) time.Duration {
	const day = 24 * 60 * 60
	return time.Duration(min(s, day)*float64(time.Second)) + time.Millisecond
}
