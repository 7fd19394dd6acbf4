package emulator_test

import (
	"crypto/ed25519"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestRequestsNeedTheTokenAndACoveredRoute(t *testing.T) {
	f := start(t)
	response, err := f.http.Get(f.URL() + "/users/@me")
	f.ok(err)
	defer response.Body.Close()
	f.equal(response.StatusCode, 401)

	f.has(f.call("GET /guilds/1/templates").doc, "message", "The emulator does not cover GET /guilds/1/templates")
	f.violated(emulator.Uncovered, "GET /guilds/1/templates")
}

func TestBodiesAreCheckedAgainstOpenAPI(t *testing.T) {
	if os.Getenv("DISCORD_OPENAPI") == "" {
		t.Skip("DISCORD_OPENAPI names no file")
	}
	f := start(t)
	f.post(`{"content":"x","allowed_mentions":{"parse":["users","users"]}}`)
	f.violated(emulator.SchemaMismatch, "/allowed_mentions")
}

func TestRateLimits(t *testing.T) {
	f := start(t)
	other := must(f.AddChannel(f.guild, emulator.Channel{Name: "other"})).ID
	f.SetRateLimits(emulator.RateLimit{Routes: []string{emulator.RouteCreateMessage, emulator.RouteListMessages}, Limit: 2, Per: time.Hour})
	first, second := f.call(`POST $c/messages {"content":"x"}`), f.call("GET $c/messages")
	f.equal(second.header.Get("X-RateLimit-Bucket"), first.header.Get("X-RateLimit-Bucket"))
	f.equal(first.header.Get("X-RateLimit-Remaining")+second.header.Get("X-RateLimit-Remaining"), "10")
	third := f.call(`POST $c/messages {"content":"x"}`)
	third.fails(429, 0)
	if wait := must(strconv.Atoi(third.header.Get("Retry-After"))); wait < 3000 || wait > 3600 || third.header.Get("Via") == "" {
		t.Errorf("a 429 with the headers %v", third.header)
	}
	f.call("GET /channels/%s/messages", other).ok()
	f.equal(len(f.Messages(0, f.general)), 1)

	f.SetRateLimits(emulator.RateLimit{Limit: 1, Per: time.Hour})
	f.call("GET $c").ok()
	global := f.call("GET $g")
	f.has(global.doc, "global", true)
	f.equal(global.header.Get("X-RateLimit-Bucket"), "")
	f.respond(f.ping(), `{"type":5}`).ok()
	f.equal(f.RateLimited(), 2)
}

func TestWaitingAsToldIsEnough(t *testing.T) {
	f := start(t)
	f.SetRateLimits(emulator.RateLimit{Routes: []string{emulator.RouteListMessages}, Limit: 1, Per: 5 * time.Millisecond})
	for range 5 {
		wait := f.call("GET $c/messages").header.Get("X-RateLimit-Reset-After")
		<-time.After(must(time.ParseDuration(wait + "s")))
	}
	f.equal(f.RateLimited(), 0)
}

func TestFaults(t *testing.T) {
	f := start(t)
	post := func(text string) answer { return f.call(`POST $c/messages {"content":%q}`, text) }

	failing := f.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: 502, Times: 2})
	f.call("GET $c").ok()
	f.equal([]int{post("a").status, post("b").status, post("c").status, failing.Hits()}, []int{502, 502, 200, 2})
	f.Inject(emulator.Fault{Drop: true, Times: 1})
	f.equal(post("dropped").status, 0)
	f.Inject(emulator.Fault{Drop: true, Applied: true, Times: 1})
	f.equal(post("lost").status, 0)
	f.Inject(emulator.Fault{Status: 429, RetryAfter: 1500 * time.Millisecond, Delay: time.Millisecond, Times: 1})
	f.has(post("limited").doc, "retry_after", 1.5)

	held := f.Inject(emulator.Fault{PathContains: f.general.String(), Hold: true})
	status := make(chan int)
	go func() { status <- post("held").status }()
	<-held.Struck()
	f.call("GET $g").ok()
	f.equal(texts(f.Messages(0, f.general)), "c lost")
	held.Remove()
	f.equal(<-status, 200)
	f.equal(f.RequestCount(emulator.RouteCreateMessage), 7)
}

func TestRetryingALostAcknowledgementIsNoViolation(t *testing.T) {
	f := start(t)
	i := f.ping()
	f.Inject(emulator.Fault{Route: emulator.RouteCallback, Applied: true, Drop: true, Times: 1})
	f.equal(f.respond(i, `{"type":5}`).status, 0)
	f.respond(i, `{"type":5}`).fails(400, 40060)
}

func TestChangesArriveInOrderBeforeTheActReturns(t *testing.T) {
	f := start(t)
	var seen []emulator.ID
	cancel := f.Subscribe(func(c emulator.Change) {
		if _, ok := f.Message(0, c.ID); ok && c.Kind == emulator.MessageChanged {
			seen = append(seen, c.ID)
		}
	})
	var heard sync.Map
	f.Attach(emulator.IntentMessages, func(_ string, data []byte) { heard.Store(doc(data).at("id"), true) })
	var posters sync.WaitGroup
	for range 200 {
		posters.Go(func() {
			if _, ok := heard.Load(must(f.client.Post("x")).ID.String()); !ok {
				t.Error("Post returned before the bot had the event")
			}
		})
	}
	f.ok(f.Wait(f.ctx, func() bool { return len(f.Messages(0, f.general)) == 200 }))
	posters.Wait()
	cancel()
	must(f.client.Post("unseen"))
	f.equal(len(seen), 200)
	f.equal(slices.IsSorted(seen), true)
}

func (f *fixture) endpoint(verify bool, serve func(http.ResponseWriter, doc)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := doc(must(io.ReadAll(r.Body)))
		signed := append([]byte(r.Header.Get("X-Signature-Timestamp")), body...)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case verify && !ed25519.Verify(f.PublicKey(), signed, must(hex.DecodeString(r.Header.Get("X-Signature-Ed25519")))):
			w.WriteHeader(http.StatusUnauthorized)
		case body.at("type") == "1":
			fmt.Fprint(w, `{"type":1}`)
		default:
			serve(w, body)
		}
	}))
	f.t.Cleanup(server.Close)
	return server.URL
}

func TestDeliveryOverHTTP(t *testing.T) {
	f := start(t)
	events := f.listen(0)
	deliver := func(serve func(http.ResponseWriter, doc)) *emulator.Interaction {
		f.SetInteractionsURL(f.endpoint(true, serve))
		return f.ping()
	}
	f.ok(f.VerifyInteractionsURL(f.ctx, f.endpoint(true, nil)))
	f.refused(f.VerifyInteractionsURL(f.ctx, f.endpoint(false, nil)), "instead of 401")

	inline := deliver(func(w http.ResponseWriter, _ doc) { fmt.Fprint(w, `{"type":4,"data":{"content":"inline"}}`) })
	f.equal(must(inline.Answer(f.ctx)).Content, "inline")
	accepted := deliver(func(w http.ResponseWriter, _ doc) { w.WriteHeader(http.StatusAccepted) })
	f.respond(accepted, `{"type":4,"data":{"content":"later"}}`).ok()
	f.refused(deliver(func(w http.ResponseWriter, _ doc) { w.WriteHeader(http.StatusServiceUnavailable) }).Wait(f.ctx), "answered 503")
	f.refused(deliver(func(w http.ResponseWriter, _ doc) { fmt.Fprint(w, `{"type":4}`) }).Wait(f.ctx), "empty message")
	f.violated(emulator.InvalidBody, "empty message")
	f.heard(events, "")
}

func TestCloseLeavesNobodyWaiting(t *testing.T) {
	f := start(t)
	i, socket := f.ping(), f.dial("")
	held := f.Inject(emulator.Fault{Hold: true, Drop: true})
	status := make(chan int)
	go func() { status <- f.call("GET $c").status }()
	<-held.Struck()

	f.Close()
	f.equal(<-status, 0)
	f.refused(i.Wait(f.ctx), "closed")
	f.refused(f.Wait(f.ctx, func() bool { return false }), "closed")
	f.refused(errOf(f.client.Post("x")), "closed")
	socket.closedWith(1006)
}

// Whatever a bot sends, on any route, it gets an answer in Discord's form.
func FuzzAnyBodyOnAnyRoute(fuzz *testing.F) {
	for _, seed := range []string{
		``, `null`, `[null]`, `{"type":9,"data":{"components":[{"type":18},{"type":1}]}}`, `{"type":4,"data":` + withComponents(row(button("a"))) + `}`,
		v2(`{"type":17,"components":[{"type":9,"accessory":{"type":11}},{"type":13},{"type":12,"items":[{}]}]}`),
		"[" + slash("a", options(option(4, "n", `,"choices":[{"name":"x","value":{}}]`))) + "]",
		`{"name":"x","parent_id":"1","roles":["1"],"messages":["1","2"],"embeds":[{"timestamp":"0000-01-01T00:00:00+24:00"}]}`,
	} {
		fuzz.Add(seed)
	}
	fuzz.Fuzz(func(t *testing.T, body string) {
		for _, route := range emulator.Routes() {
			if !strings.HasPrefix(route, "P") { // only PATCH, POST and PUT read a body
				continue
			}
			t.Run("", func(t *testing.T) {
				f := startWith(t, emulator.Config{SkipOpenAPI: true})
				f.excused = []emulator.ViolationKind{emulator.InvalidBody, emulator.Uncovered, emulator.NotAcknowledged, emulator.VisibilityIgnored}
				i := f.ping()
				method, path, _ := strings.Cut(strings.NewReplacer(
					"{application}", f.Bot().ID.String(), "{guild}", f.guild.String(), "{channel}", f.general.String(), "{user}", f.ann.ID.String(),
					"{message}", f.post(`{"content":"x"}`).String(), "{role}", f.role(emulator.Role{}).String(), "{overwrite}", f.guild.String(),
					"{interaction}", i.ID.String(), "{token}", token(i), "{command}", f.Commands(0)[0].ID.String(), "{emoji}", "👍", "{sticker}", "1",
				).Replace(route), " ")
				path = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "1")
				if got := f.do(method, path, "application/json", []byte(body)); got.status == 0 || got.status >= 500 {
					t.Errorf("%s answered %d %s", route, got.status, got.doc)
				}
				f.equal(f.RequestCount(route) > 0, true)
			})
		}
	})
}

func TestRoleChangesInAGuildShareALimit(t *testing.T) {
	f := start(t)
	limits := emulator.TypicalRateLimits()
	for i := range limits {
		limits[i].Per = time.Hour
	}
	f.SetRateLimits(limits...)
	for range 5 {
		user, role := f.member("user").ID, f.role(emulator.Role{})
		f.call("PUT $g/members/%s/roles/%s", user, role).ok()
		f.call("DELETE $g/members/%s/roles/%s", user, role).ok()
	}
	f.call("PUT $g/members/%s/roles/%s", f.ann.ID, f.role(emulator.Role{})).fails(429, 0)
}

func TestAWordIsNeverTakenForAnID(t *testing.T) {
	f := start(t)
	f.call("GET $g/members/everybody").fails(404, 0)
	f.violated(emulator.Uncovered, "/members/everybody")
	f.call("GET $g/members/1").fails(404, 10007)
}

func TestVersion9HasTheSameRoutes(t *testing.T) {
	f := start(t)
	response, err := f.http.Get(strings.Replace(f.URL(), "v10", "v9", 1) + "/gateway")
	f.ok(err)
	defer response.Body.Close()
	f.equal(response.StatusCode, 200)
}
