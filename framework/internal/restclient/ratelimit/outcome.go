package ratelimit

import (
	"cmp"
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
	// Banned says that the 429 blocks the whole address. RetryAfter is then zero if it gave no time.
	Banned bool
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

// LongWait is more than the global limit ever asks for, and more than a route's usually does.
const LongWait = time.Minute

func (o *Outcome) readThrottle(header http.Header, body []byte) {
	var reply struct {
		RetryAfter float64 `json:"retry_after"`
		Global     bool    `json:"global"`
		Code       int     `json:"code"`
	}
	_ = codec.Unmarshal(body, &reply) // Cloudflare may answer with a web page

	// The body has the fraction that the header rounds away.
	inHeader, _ := number(header, "Retry-After")
	if stated := cmp.Or(max(reply.RetryAfter, 0), inHeader); stated > 0 {
		o.RetryAfter = seconds(stated)
	}

	scope := header.Get("X-Ratelimit-Scope")
	global := reply.Global || scope == ScopeGlobal || header.Get("X-Ratelimit-Global") == "true"
	unexplained := !global && scope == "" && o.limit == 0 && reply.Code == 0 // it names no limit of Discord's
	o.Banned = unexplained && reply.RetryAfter <= 0 || (unexplained || global) && o.RetryAfter > LongWait
	switch {
	case global, o.Banned:
		o.Scope = ScopeGlobal
	case scope == ScopeShared:
		o.Scope = ScopeShared
	default:
		o.Scope = ScopeUser
	}
	if !o.Banned {
		o.RetryAfter = cmp.Or(o.RetryAfter, time.Second)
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
