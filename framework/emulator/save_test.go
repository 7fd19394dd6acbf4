package emulator_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestStableIDsFollowNames(t *testing.T) {
	t.Parallel()
	a, b := startWith(t, emulator.Config{StableIDs: true}), startWith(t, emulator.Config{StableIDs: true})
	add := func(f *fixture, name string) emulator.ID {
		return must(f.AddChannel(f.guild, emulator.Channel{Name: name})).ID
	}
	one, two := add(a, "one"), add(a, "two")
	a.equal([]emulator.ID{b.Bot().ID, b.ann.ID, b.botRole, b.general, add(b, "two"), add(b, "one")}, []emulator.ID{a.Bot().ID, a.ann.ID, a.botRole, a.general, two, one})
	for f, want := range map[*fixture]string{a: "general one two ", b: "general two one "} {
		guild, _ := f.Guild(f.guild)
		var got strings.Builder
		for _, channel := range guild.Channels {
			got.WriteString(channel.Name + " ")
		}
		f.equal(got.String(), want)
	}
	a.ok(a.DeleteChannel(one))
	if add(a, "one") == one {
		t.Error("a deleted channel's ID was used again")
	}
}

func TestASavedWorldGoesOn(t *testing.T) {
	t.Parallel()
	a, b := startWith(t, emulator.Config{StableIDs: true}), startWith(t, emulator.Config{StableIDs: true})
	a.Skip(48 * time.Hour)
	a.register(`{"name":"admin","description":"x","default_member_permissions":"0","options":[{"type":4,"name":"n","description":"x","min_value":0}]}`)
	menu := a.post(withComponents(row(`{"type":3,"custom_id":"menu","min_values":0,"options":[{"label":"A","value":"a"}]}`)))
	picked := must(a.client.Select(menu, "menu", "a"))
	a.respond(picked, `{"type":4,"data":{"content":"for ann","flags":64}}`).ok()
	a.ok(a.client.React(menu, "👍"))
	a.ok(a.client.SetLocale("de"))
	thread := must(a.client.StartThread(menu, "talk"))
	upload := must(a.As(a.ann.ID, thread.ID).Post("look", emulator.File{Name: "a.txt", Data: []byte("bytes")})).Attachments[0]
	direct := must(a.OpenDM(a.ann.ID))
	must(a.As(a.ann.ID, direct.ID).Post("psst"))

	dir := t.TempDir()
	a.ok(a.Save(dir))
	b.ok(b.Load(dir))

	for _, path := range []string{"$g", "$g/channels", "$g/threads/active", "$g/members?limit=9", "$c/messages", "/applications/$app/commands", "/channels/" + direct.ID.String() + "/messages"} {
		b.equal(string(b.call("GET "+path).ok()), string(a.call("GET "+path).ok()))
	}
	b.equal(string(must(json.Marshal(b.Messages(b.ann.ID, b.general)))), string(must(json.Marshal(a.Messages(a.ann.ID, a.general)))))
	b.equal(b.Users(), a.Users())
	b.equal(b.Now().Sub(a.Now()).Round(time.Hour), time.Duration(0))
	b.equal(must(b.OpenDM(b.ann.ID)).ID, direct.ID)
	b.equal(must(b.client.Ticks(menu, "menu")), []string{"a"})
	b.call("PATCH "+webhook(picked)+`/messages/@original {"content":"edited"}`).ok("content", "edited")
	file, _ := b.File(upload.ID)
	b.equal(string(file.Data), "bytes")
	if url := b.Messages(0, thread.ID)[len(b.Messages(0, thread.ID))-1].Attachments[0].URL; !strings.HasPrefix(url, strings.TrimSuffix(b.URL(), "api/v10")) {
		t.Errorf("the upload is at %s, which is not the new emulator", url)
	}
	if later := b.post(`{"content":"later"}`); later < menu {
		t.Errorf("a new message has the ID %s, before %s", later, menu)
	}
}

func TestLoadRefusesWhatItCannotUse(t *testing.T) {
	f, dir := start(t), t.TempDir()
	if err := f.Load(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for an empty folder", err)
	}
	f.ok(startWith(t, emulator.Config{StableIDs: true}).Save(dir))
	f.refused(f.Load(dir), "another bot")
	f.ok(os.WriteFile(filepath.Join(dir, "world.json"), []byte(`{"world":{"users":3}}`), 0o600))
	f.refused(f.Load(dir), "damaged")
	f.call("GET $c").ok("name", "general")
}
