package commandset_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

type object = map[string]any

// discord serves the command lists of application 123456, and rewrites them in
// every way that Discord is known to. A scope is "global" or a guild's ID.
type discord struct {
	commandset.Syncer
	log bytes.Buffer

	mu        sync.Mutex
	lists     map[string][]object
	refuse    map[string]int // status by scope
	loseReply bool           // a PUT takes effect but is answered with an error
	puts      []string
	lastBody  string
}

func newDiscord(t *testing.T, databaseURL string) *discord {
	t.Helper()
	d := &discord{lists: map[string][]object{}, refuse: map[string]int{}}
	mux := http.NewServeMux()
	mux.Handle("/applications/{app}/commands", d)
	mux.Handle("/applications/{app}/guilds/{guild}/commands", d)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	client, err := restclient.New(restclient.Config{Token: "MTIzNDU2.a.b", URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(t.Context()) })
	db := dbtest.Open(t, databaseURL)
	if err := migrations.Apply(t.Context(), db, migrations.Core); err != nil {
		t.Fatal(err)
	}
	d.Syncer = commandset.Syncer{Rest: client, DB: db, ApplicationID: 123456, Log: slog.New(slog.NewTextHandler(&d.log, nil))}
	return d
}

func (d *discord) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	scope := r.PathValue("guild")
	if scope == "" {
		scope = "global"
	}
	if status := d.refuse[scope]; status != 0 {
		http.Error(w, `{"code":50001,"message":"Refused"}`, status)
		return
	}
	if r.Method == http.MethodPut {
		body, _ := io.ReadAll(r.Body)
		var list []object
		if json.Unmarshal(body, &list) != nil || list == nil {
			http.Error(w, `{"code":50035,"message":"Not a list"}`, http.StatusBadRequest)
			return
		}
		for _, command := range list {
			fillDefaults(command, scope)
		}
		slices.Reverse(list)
		d.lists[scope], d.puts, d.lastBody = list, append(d.puts, scope), string(body)
		if d.loseReply {
			http.Error(w, `{"code":0,"message":"Lost"}`, http.StatusBadRequest)
			return
		}
	}
	reply, _ := json.Marshal(append([]object{}, d.lists[scope]...))
	if r.FormValue("with_localizations") != "true" {
		reply = bytes.ReplaceAll(reply, []byte("_localizations"), []byte("_localized"))
	}
	_, _ = w.Write(reply)
}

func fillDefaults(command object, scope string) {
	defaults := object{"id": "9", "version": "9", "application_id": "123456", "description": "", "dm_permission": true, "options": []any{}}
	if scope == "global" {
		defaults["integration_types"], defaults["contexts"] = []any{0, 1}, nil
	} else {
		command["guild_id"], command["contexts"], command["integration_types"] = scope, nil, []any{0}
	}
	for field, value := range defaults {
		if command[field] == nil {
			command[field] = value
		}
	}
	respell(command)
}

func respell(node object) {
	for field, value := range node {
		switch v := value.(type) {
		case bool:
			if !v {
				delete(node, field)
			}
		case object:
			for locale, text := range v {
				if text == node[strings.TrimSuffix(field, "_localizations")] {
					delete(v, locale)
				}
			}
		case []any:
			for i, item := range v {
				if child, ok := item.(object); ok {
					respell(child)
				} else if text, ok := item.(string); ok {
					v[i] = strings.ToLower(text)
				}
			}
			if field != "options" && field != "choices" {
				slices.Reverse(v)
			}
		}
	}
}

// seed sets a scope's list as Discord would return it.
func (d *discord) seed(t *testing.T, scope, list string) {
	t.Helper()
	var commands []object
	if err := json.Unmarshal([]byte(list), &commands); err != nil {
		t.Fatal(err)
	}
	d.lists[scope] = commands
}

// sync checks that Diff writes nothing and foretells Sync, that Sync writes the
// given scopes once each, and that nothing is left to do afterwards.
func (d *discord) sync(t *testing.T, set commandset.Set, wantPuts ...string) string {
	t.Helper()
	d.puts = nil
	foretold, err := d.Diff(t.Context(), set)
	if err != nil || d.puts != nil {
		t.Fatalf("Diff: error %v, wrote %v", err, d.puts)
	}
	made, err := d.Sync(t.Context(), set)
	if err != nil || fmt.Sprint(made) != fmt.Sprint(foretold) {
		t.Fatalf("Sync: error %v, made %v after Diff gave %v", err, made, foretold)
	}
	if left, err := d.Sync(t.Context(), set); err != nil || len(left) > 0 {
		t.Errorf("second Sync: error %v, changes %v", err, left)
	}
	if !slices.Equal(d.puts, wantPuts) {
		t.Errorf("wrote %v, want %v", d.puts, wantPuts)
	}
	return fmt.Sprint(made)
}
