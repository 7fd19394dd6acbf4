package emulator_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/emulator/internal/openapi"
)

// patience only bounds a test that has gone wrong.
const patience = 2 * time.Minute

// fixture is an emulator with a guild and one plain member, and a bot's raw view of it.
type fixture struct {
	*emulator.Discord
	t       testing.TB
	ctx     context.Context
	guild   emulator.ID
	botRole emulator.ID
	general emulator.ID
	ann     emulator.User
	client  emulator.Client // ann's, in general
	http    *http.Client
	excused []emulator.ViolationKind
}

func start(t *testing.T) *fixture {
	t.Parallel()
	return startWith(t, emulator.Config{})
}

// startWith fails the test at its end on any violation that was not expected, and on any answer
// that does not fit Discord's OpenAPI description.
func startWith(t testing.TB, config emulator.Config) *fixture {
	config.Deadline = cmp.Or(config.Deadline, patience)
	d := must(emulator.Start(config))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	guild := must(d.AddGuild(emulator.Guild{Name: "Guild"}))
	f := &fixture{Discord: d, t: t, ctx: ctx, guild: guild.ID, botRole: guild.BotRoleID, general: guild.Channels[0].ID, http: &http.Client{Transport: new(http.Transport)}}
	f.ann = f.member("ann")
	f.client = d.As(f.ann.ID, f.general)
	t.Cleanup(func() {
		cancel()
		d.Close()
		for _, v := range d.Violations() {
			if !slices.Contains(f.excused, v.Kind) {
				t.Errorf("violation: %s", v)
			}
		}
		for _, r := range d.Requests() {
			if r.Status/100 == 2 && !config.SkipOpenAPI { // not the fuzzer's, which checks no answer
				exercised.Store(r.Route, true)
			}
		}
		if file := os.Getenv("DISCORD_OPENAPI"); file != "" && !config.SkipOpenAPI {
			f.checkResponses(must(openapi.Load(file)))
		}
	})
	return f
}

func (f *fixture) checkResponses(spec *openapi.Spec) {
	for _, r := range f.Requests() {
		if r.Route != "" && r.Status != 0 && !r.Injected && r.Status < 500 {
			if err := spec.CheckResponse(r.Route, r.Status, r.Response); err != nil {
				f.t.Errorf("the answer to %s does not fit the OpenAPI description: %v\n%s", r.Route, err, r.Response)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) equal(got, want any) {
	f.t.Helper()
	if !reflect.DeepEqual(got, want) {
		f.t.Errorf("got %#v, want %#v", got, want)
	}
}

func (f *fixture) refused(err error, reason string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		f.t.Errorf("got the error %v, want one with %q", err, reason)
	}
}

func errOf[T any](_ T, err error) error { return err }

func (f *fixture) violated(kind emulator.ViolationKind, detail string) {
	f.t.Helper()
	f.excused = append(f.excused, kind)
	if !slices.ContainsFunc(f.Violations(), func(v emulator.Violation) bool { return v.Kind == kind && strings.Contains(v.Detail, detail) }) {
		f.t.Errorf("no %q violation with %q among %v", kind, detail, f.Violations())
	}
}

func (f *fixture) member(name string, roles ...emulator.ID) emulator.User {
	user := f.AddUser(emulator.User{Username: name})
	f.ok(f.AddMember(f.guild, user.ID, roles...))
	return user
}

func (f *fixture) role(role emulator.Role) emulator.ID { return must(f.AddRole(f.guild, role)).ID }

func (f *fixture) rolesOf(user emulator.User) []emulator.ID {
	member, _ := f.Member(f.guild, user.ID)
	return member.Roles
}

// doc is a JSON document, read by dotted paths.
type doc []byte

// at is the value at a path as text, "<absent>" if there is none; "#" gives a list's length.
func (d doc) at(path string) string {
	var node any
	decoder := json.NewDecoder(bytes.NewReader(d))
	decoder.UseNumber()
	if err := decoder.Decode(&node); err != nil {
		return "<" + err.Error() + ">"
	}
	for key := range strings.SplitSeq(path, ".") {
		ok := false
		switch parent := node.(type) {
		case map[string]any:
			node, ok = parent[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
				node, ok = parent[i], true
			} else if key == "#" {
				node, ok = len(parent), true
			}
		}
		if !ok {
			return "<absent>"
		}
	}
	return fmt.Sprint(node)
}

func (d doc) id(path string) emulator.ID { return must(emulator.ParseID(d.at(path))) }

// has takes pairs of a path and its value.
func (f *fixture) has(d doc, pairs ...any) {
	f.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got, want := d.at(fmt.Sprint(pair[0])), fmt.Sprint(pair[1]); got != want {
			f.t.Errorf("%s is %s, want %s, in %s", pair[0], got, want, d)
		}
	}
}

type answer struct {
	doc
	f      *fixture
	status int // zero if the connection was dropped
	header http.Header
}

// call makes a request such as "GET /channels/%v", with arguments for the path; "$c", "$g" and "$app" stand for
// the fixture's channel, guild and application. A JSON body may follow the path after a space.
func (f *fixture) call(format string, args ...any) answer {
	format = strings.NewReplacer("$c", "/channels/"+f.general.String(), "$g", "/guilds/"+f.guild.String(), "$app", f.Bot().ID.String()).Replace(format)
	method, rest, _ := strings.Cut(fmt.Sprintf(format, args...), " ")
	path, body, _ := strings.Cut(rest, " ")
	return f.do(method, path, "application/json", []byte(body))
}

func (f *fixture) do(method, path, contentType string, body []byte) answer {
	request := must(http.NewRequestWithContext(f.ctx, method, f.URL()+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bot "+f.Token())
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("X-Audit-Log-Reason", "a%20reason")
	response, err := f.http.Do(request)
	if err != nil {
		return answer{f: f}
	}
	defer response.Body.Close()
	return answer{must(io.ReadAll(response.Body)), f, response.StatusCode, response.Header}
}

func (a answer) ok(pairs ...any) doc {
	a.f.t.Helper()
	if a.status/100 != 2 {
		a.f.t.Fatalf("got %d %s", a.status, a.doc)
	}
	a.f.has(a.doc, pairs...)
	return a.doc
}

func (a answer) fails(status, code int) {
	a.f.t.Helper()
	if a.status != status || a.at("code") != strconv.Itoa(code) {
		a.f.t.Errorf("got %d %s, want %d with the code %d", a.status, a.doc, status, code)
	}
}

// invalid wants the field at path refused.
func (a answer) invalid(path string) {
	a.f.t.Helper()
	a.fails(400, 50035)
	if a.at(strings.TrimSuffix("errors."+path, ".")+"._errors.0.code") == "<absent>" {
		a.f.t.Errorf("no error at %q in %s", path, a.doc)
	}
	a.f.violated(emulator.InvalidBody, path)
}

func (f *fixture) post(body string) emulator.ID {
	f.t.Helper()
	return f.call("POST $c/messages %s", body).ok().id("id")
}

func (f *fixture) message(id emulator.ID) emulator.Message {
	m, _ := f.Message(0, id)
	return m
}

func (f *fixture) register(commands ...string) {
	f.t.Helper()
	f.call("PUT /applications/$app/commands [%s]", strings.Join(commands, ",")).ok()
}

// ping runs a command that takes no options.
func (f *fixture) ping() *emulator.Interaction {
	must(f.AddCommand(0, emulator.Command{Name: "ping", Description: "Ping"}))
	return must(f.client.Slash("ping", nil))
}

func token(i *emulator.Interaction) string { return doc(i.Payload()).at("token") }

func (f *fixture) respond(i *emulator.Interaction, body string) answer {
	return f.call("POST /interactions/%s/%s/callback?with_response=true %s", i.ID, token(i), body)
}

func webhook(i *emulator.Interaction) string { return "/webhooks/$app/" + token(i) }

func row(components ...string) string {
	return `{"type":1,"components":[` + strings.Join(components, ",") + `]}`
}

func button(customID string) string {
	return `{"type":2,"style":1,"label":"Go","custom_id":"` + customID + `"}`
}

func withComponents(components ...string) string {
	return `{"components":[` + strings.Join(components, ",") + `]}`
}

// recorder is an attached bot that only listens.
type recorder struct {
	mu     sync.Mutex
	names  []string
	last   doc
	detach func()
}

func (f *fixture) listen(intents emulator.Intents) *recorder {
	r := new(recorder)
	r.detach = f.Attach(intents, func(name string, data []byte) {
		r.mu.Lock()
		defer r.mu.Unlock()
		f.checkWithDisgo(name, data)
		r.names, r.last = append(r.names, name), data
	})
	r.take()
	return r
}

// take returns the names of the events since it was last called, and the newest payload.
func (r *recorder) take() (string, doc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	names := strings.Join(r.names, " ")
	r.names = nil
	return names, r.last
}

func (f *fixture) heard(r *recorder, names string, pairs ...any) {
	f.t.Helper()
	got, last := r.take()
	f.equal(got, names)
	for name := range strings.FieldsSeq(got) {
		if name != "NEW_THING" { // one that a test makes up for Dispatch
			exercised.Store(name, true)
		}
	}
	f.has(last, pairs...)
}
