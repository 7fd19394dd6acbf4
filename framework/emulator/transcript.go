package emulator

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

const (
	keptRequests   = 10_000
	keptViolations = 1_000
)

// Request is one call from the bot. Tokens are left out.
type Request struct {
	// Route is the method and pattern, as in [RouteCreateMessage]; empty if the emulator does not cover it.
	Route  string
	Method string
	// Path follows /api/v10 and includes the query.
	Path string
	// Reason is the audit log reason.
	Reason string
	// Body is the JSON that was sent, without any files.
	Body []byte
	// Status is zero if the connection was dropped on purpose.
	Status   int
	Response []byte
	// Received is real time, and Took runs from then until the answer was ready.
	Received time.Time
	Took     time.Duration
	// Inline marks the answer to an interaction that came as the HTTP response to its delivery.
	Inline bool
	// Injected marks a request that a [Fault] struck.
	Injected bool
}

// String is one line of a transcript.
func (r Request) String() string {
	line := fmt.Sprintf("%s %s %s -> %d", r.Method, r.Path, r.Body, r.Status)
	if r.Status >= 400 {
		line += " " + string(r.Response)
	}
	if r.Injected {
		line += " (injected fault)"
	}
	return line
}

// ViolationKind classifies a [Violation].
type ViolationKind string

// The kinds of violation. Refusals that a correct bot can meet, such as a missing permission, are none.
const (
	DoubleAcknowledgement ViolationKind = "double acknowledgement"
	LateAcknowledgement   ViolationKind = "late acknowledgement"
	NotAcknowledged       ViolationKind = "token used before acknowledgement"
	VisibilityIgnored     ViolationKind = "private text in a public message"
	InvalidBody           ViolationKind = "invalid body"
	SchemaMismatch        ViolationKind = "OpenAPI mismatch"
	Uncovered             ViolationKind = "not covered by the emulator"
	GatewayMisuse         ViolationKind = "gateway misuse"
)

// Violation is a breach of Discord's protocol by the bot, or a use of something that is not emulated.
type Violation struct {
	Kind   ViolationKind
	Detail string
}

// String names the kind and gives the detail.
func (v Violation) String() string { return string(v.Kind) + ": " + v.Detail }

type transcript struct {
	requests    recent[Request]
	violations  recent[Violation]
	counts      map[string]int // by route, and all under ""
	rateLimited int
}

// Requests is the newest 10,000 requests, in the order in which they were answered.
func (d *Discord) Requests() []Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.requests)
}

// RequestCount is how many requests to a route have ever been answered, or with "" to any.
func (d *Discord) RequestCount(route string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.counts[route]
}

// RateLimited is how many requests a [RateLimit] has refused. Injected 429s do not count.
func (d *Discord) RateLimited() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rateLimited
}

// Violations is the newest 1,000 violations, oldest first.
func (d *Discord) Violations() []Violation {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.violations)
}

func (d *Discord) violate(kind ViolationKind, detail string) {
	d.violations.push(Violation{kind, detail}, keptViolations)
	d.changed(Change{Kind: ViolationLogged})
}

func (d *Discord) logRequest(r Request, i *Interaction) {
	d.requests.push(r, keptRequests)
	d.counts[""]++
	if r.Route != "" {
		d.counts[r.Route]++
	}
	if i != nil {
		i.requests.push(r, keptPerInteraction)
		i.changed()
	}
	d.changed(Change{Kind: RequestLogged})
}

var tokenInPath = regexp.MustCompile(`/(webhooks|interactions)/([^/]+)/[^/?]+`)

func withoutToken(path string) string { return tokenInPath.ReplaceAllString(path, "/$1/$2/{token}") }
