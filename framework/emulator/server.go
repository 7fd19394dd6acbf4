package emulator

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const apiPrefix = "/api/v10"

// discordKey finds the emulator in a request's context, which lets all emulators share one router.
type discordKey struct{}

// handler serves a route under the lock. It returns nil for 204, a reply for another status, or a body for 200.
// The body is encoded after the lock is released, so it must share nothing that changes.
type handler func(*Discord, *call) (any, error)

type reply struct {
	status int // zero drops the connection
	body   any
}

var router = sync.OnceValue(func() http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, serve func(*Discord, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if d, ok := r.Context().Value(discordKey{}).(*Discord); ok {
				serve(d, w, r)
			}
		})
	}
	handle("/api/", (*Discord).serveREST)
	handle("GET /gateway", (*Discord).serveGateway)
	handle("GET /gateway/", (*Discord).serveGateway)
	handle("GET /attachments/{file}/{name}", (*Discord).serveFile)
	return mux
})

// unversioned drops the prefix of an API version that is served. Versions 9 and 10 have the same routes.
func unversioned(path string) string {
	if rest, ok := strings.CutPrefix(path, "/api/v9/"); ok {
		return "/" + rest
	}
	return strings.TrimPrefix(path, apiPrefix)
}

func (d *Discord) serveREST(w http.ResponseWriter, r *http.Request) {
	c := &call{request: r, header: w.Header(), log: Request{
		Route:  matchRoute(r, unversioned(r.URL.EscapedPath())),
		Method: r.Method, Path: withoutToken(unversioned(r.URL.RequestURI())), Received: time.Now(),
	}}
	h := allRoutes[c.log.Route]
	if h == nil {
		h = func(*Discord, *call) (any, error) { return nil, uncovered(c.log.Method + " " + c.log.Path) }
	}
	c.log.Reason, _ = url.PathUnescape(r.Header.Get("X-Audit-Log-Reason")) // Discord ignores a broken one too
	c.header.Set("Via", "1.1 google")                                      // without it clients take a 429 for Cloudflare's
	if c.log.Reason == "" && strings.HasPrefix(r.URL.Path, "/api/v9/") {
		c.log.Reason = c.query("reason") // as discordgo sends it; version 10 takes only the header
	}
	if !c.readBody(r.Header.Get("Content-Type"), r.Body) {
		panic(http.ErrAbortHandler)
	}
	apply := func(c *call) reply { return d.apply(c, h) }
	var answer reply
	if fault := d.faultFor(c.log); fault != nil {
		answer = fault.run(c, apply)
	} else {
		answer = apply(c)
	}
	d.record(c, answer)
	if answer.status == 0 {
		panic(http.ErrAbortHandler)
	}
	if answer.body != nil {
		c.header.Set("Content-Type", "application/json")
	}
	c.send(w, answer.status)
}

func (d *Discord) apply(c *call, h handler) reply {
	d.mu.Lock()
	defer d.unlock()
	open := c.request.PathValue("token") != "" || c.log.Route == "GET /gateway" || c.log.Route == ""
	if !open && c.request.Header.Get("Authorization") != "Bot "+d.token {
		return d.refuse(c, errUnauthorized)
	}
	if refusal, ok := d.admit(c); !ok {
		d.rateLimited++
		return refusal
	}
	if length(c.log.Reason) > maxReason {
		return d.refuse(c, invalid("reason", "BASE_TYPE_MAX_LENGTH", "Must be 512 or fewer in length."))
	}
	return d.run(c, h)
}

func (d *Discord) run(c *call, h handler) reply {
	body, err := h(d, c)
	if err == nil {
		err = d.checkRead(c)
	}
	if err != nil {
		return d.refuse(c, err)
	}
	switch body := body.(type) {
	case nil:
		return reply{status: http.StatusNoContent}
	case reply:
		return body
	}
	return reply{http.StatusOK, body}
}

func (d *Discord) refuse(c *call, err error) reply {
	refusal, ok := errors.AsType[*apiError](err)
	if !ok {
		refusal = &apiError{status: http.StatusInternalServerError, message: err.Error()}
	}
	if refusal.violation != "" {
		d.violate(refusal.violation, c.log.Method+" "+c.log.Path+": "+refusal.Error())
	}
	return reply{refusal.status, refusal.wire()}
}

// record encodes the answer and logs the request. The OpenAPI check waits until now because compiling
// a schema is slow, and must not count against an interaction's deadline.
func (d *Discord) record(c *call, answer reply) {
	c.log.Status, c.log.Took = answer.status, time.Since(c.log.Received)
	if answer.body != nil {
		c.log.Response = encode(answer.body)
	}
	var mismatch error
	if d.spec != nil && len(c.log.Body) > 0 && c.log.Route != "" && answer.status != http.StatusBadRequest {
		mismatch = d.spec.CheckRequest(c.log.Route, c.log.Body)
	}
	d.mu.Lock()
	defer d.unlock()
	if mismatch != nil {
		d.violate(SchemaMismatch, c.log.Method+" "+c.log.Path+": "+mismatch.Error())
	}
	if c.interaction == nil {
		c.interaction = d.interactionByToken(c.request.PathValue("token"))
	}
	d.logRequest(c.log, c.interaction)
}
