package conformance_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"
)

// probe is one check's access to the target. What it creates is deleted when the check ends.
type probe struct {
	*target
	t      *testing.T
	reason string // for the audit log
}

func newProbe(t *testing.T, on *target) *probe { return &probe{target: on, t: t} }

func (p *probe) ok(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// document is decoded JSON.
type document struct{ root any }

// at is the values at dotted paths, as text joined by spaces. "#" is a list's length.
func (d document) at(paths ...string) string {
	var values []string
	for _, path := range paths {
		node := d.root
		for key := range strings.SplitSeq(path, ".") {
			node = child(node, key)
		}
		values = append(values, fmt.Sprint(node))
	}
	return strings.Join(values, " ")
}

func child(node any, key string) any {
	switch node := node.(type) {
	case map[string]any:
		if value, ok := node[key]; ok {
			return value
		}
	case []any:
		if key == "#" {
			return len(node)
		}
		if i, err := strconv.Atoi(key); err == nil && i < len(node) {
			return node[i]
		}
	}
	return "absent"
}

func (d document) number(path string) float64 {
	n, _ := strconv.ParseFloat(d.at(path), 64) // what is absent is zero
	return n
}

func (p *probe) decode(r io.Reader) (d document) {
	p.t.Helper()
	decoder := json.NewDecoder(r)
	decoder.UseNumber()
	if err := decoder.Decode(&d.root); err != io.EOF { // a bare EOF is an empty body
		p.ok(err)
	}
	return d
}

type answer struct {
	document
	status int
}

// outcome is the status, and the code of an error.
func (a answer) outcome() string {
	if a.status < 400 {
		return strconv.Itoa(a.status)
	}
	return fmt.Sprint(a.status, " ", a.at("code"))
}

// call makes a request such as `POST $g/roles {"name":%q}`, where $g is the guild's path. It waits out rate limits.
func (p *probe) call(format string, args ...any) answer {
	p.t.Helper()
	method, rest, _ := strings.Cut(fmt.Sprintf(strings.ReplaceAll(format, "$g", "/guilds/"+p.guild), args...), " ")
	path, body, _ := strings.Cut(rest, " ")
	for range 5 {
		a := p.send(method, path, body)
		if a.status != http.StatusTooManyRequests {
			return a
		}
		wait := time.Duration(a.number("retry_after") * float64(time.Second))
		if wait == 0 || wait > time.Minute {
			break
		}
		<-time.After(wait)
	}
	p.t.Fatalf("%s is rate limited for long", format)
	return answer{}
}

func (p *probe) send(method, path, body string) answer {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.t.Context()), p.patience) // clean-ups run after the test's context ends
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, p.api+path, strings.NewReader(body))
	p.ok(err)
	request.Header.Set("Authorization", "Bot "+p.token)
	request.Header.Set("User-Agent", "DiscordBot (https://github.com/buttonwood-go/buttonwood, conformance)")
	request.Header.Set("X-Audit-Log-Reason", url.PathEscape(cmp.Or(p.reason, "conformance check")))
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := http.DefaultTransport.RoundTrip(request) // unlike a client's, its errors do not quote a webhook's URL
	p.ok(err)
	defer response.Body.Close()
	return answer{p.decode(response.Body), response.StatusCode}
}

func (p *probe) must(format string, args ...any) answer {
	p.t.Helper()
	a := p.call(format, args...)
	if a.status >= 400 {
		p.t.Fatalf("%s gave %d %v", format, a.status, a.root)
	}
	return a
}

// create posts to a collection, and if that succeeds deletes the result from under home when the check ends.
// So a request that should have been refused leaves nothing behind either.
func (p *probe) create(collection, home, body string, args ...any) answer {
	p.t.Helper()
	a := p.call("POST "+collection+" "+body, args...)
	if a.status < 400 {
		p.t.Cleanup(func() {
			p.reason = ""
			if gone := p.call("DELETE "+home+"/%s", a.at("id")); gone.status >= 400 && gone.status != http.StatusNotFound {
				p.t.Errorf("%s/%s is left behind: %s", home, a.at("id"), gone.outcome())
			}
		})
	}
	return a
}

func (p *probe) id(created answer) string {
	p.t.Helper()
	if created.status >= 400 {
		p.t.Fatalf("setting up gave %d %v", created.status, created.root)
	}
	return created.at("id")
}

// channel is the path of a new channel. Deleting it takes its messages, threads, webhooks and invites along.
func (p *probe) channel(kind int) string {
	return "/channels/" + p.id(p.create("$g/channels", "/channels", `{"name":"conformance","type":%d}`, kind))
}

// message is the path of a message in a new channel.
func (p *probe) message() string {
	channel := p.channel(0)
	return channel + "/messages/" + p.id(p.call(`POST %s/messages {"content":"x"}`, channel))
}

func (p *probe) role() string {
	return p.id(p.create("$g/roles", "$g/roles", `{"name":"conformance","permissions":"0"}`))
}

func (p *probe) self() string { return p.must("GET /users/@me").at("id") }

func (p *probe) command(body string) answer {
	commands := "/applications/" + p.must("GET /applications/@me").at("id") + "$g/commands"
	return p.create(commands, commands, body)
}
