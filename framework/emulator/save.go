package emulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/moby/sys/atomicwriter"
)

const (
	savedWorld   = "world.json"
	savedUploads = "uploads"
)

// saved is what outlasts a run.
type saved struct {
	host         string
	skipped      int64
	lastID       ID
	bot, owner   User
	world        world
	messages     messageStore
	commands     map[ID][]Command
	interactions []*Interaction
}

// Save writes the world to world.json and uploads/ in a folder: the guilds with all that is in them, users, messages,
// commands, the skipped time, and the interactions whose tokens still work. An interrupted Save leaves the last one whole.
// The folder must be one of its own, since uploads that the world has dropped are deleted. Do not run two at once on it.
func (d *Discord) Save(dir string) error {
	state, files := d.capture()
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	uploads := filepath.Join(dir, savedUploads)
	if err := os.MkdirAll(uploads, 0o700); err != nil {
		return err
	}
	for id, file := range files {
		path := filepath.Join(uploads, id.String())
		if _, err := os.Stat(path); err == nil {
			continue // an upload never changes
		}
		if err := atomicwriter.WriteFile(path, file.Data, 0o600); err != nil {
			return err
		}
	}
	if err := atomicwriter.WriteFile(filepath.Join(dir, savedWorld), data, 0o600); err != nil {
		return err
	}
	entries, err := os.ReadDir(uploads)
	for _, entry := range entries {
		if id, notOurs := ParseID(entry.Name()); notOurs == nil && files[id].ContentType == "" {
			err = errors.Join(err, os.Remove(filepath.Join(uploads, entry.Name())))
		}
	}
	return err
}

func (d *Discord) capture() (state any, files map[ID]File) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := saved{
		host: d.host, skipped: d.skipped.Load(), lastID: d.lastID, bot: d.bot, owner: d.owner, world: d.world, messages: d.messageStore, commands: d.commands,
		interactions: without(d.recentInteractions, func(i *Interaction) bool { return i.outcome.Callback == 0 || d.Now().Sub(i.ID.Time()) > tokenLife }),
	}
	s.world.dms, s.messages.files = nil, map[ID]File{}
	for id, file := range d.files {
		file.Data = nil
		s.messages.files[id] = file
	}
	return takeApart(reflect.ValueOf(&s).Elem()), maps.Clone(d.files)
}

// Load replaces the world with one that [Discord.Save] wrote, forgets the requests so far, and ends every gateway session.
// Detach a bot first. The world must be this emulator's, or both must have [Config.StableIDs] and one BotName.
// If there is none in the folder, the error is [io/fs.ErrNotExist].
func (d *Discord) Load(dir string) error {
	s, err := d.readSaved(dir)
	if err != nil {
		return err
	}
	d.mu.Lock()
	for _, i := range d.interactions {
		i.fail(ErrNoAnswer)
	}
	d.skipped.Store(s.skipped)
	d.lastID, d.bot, d.world, d.messageStore, d.commands = s.lastID, s.bot, s.world, s.messages, s.commands
	d.interactions, d.recentInteractions, d.transcript = map[ID]*Interaction{}, s.interactions, transcript{counts: map[string]int{}}
	clear(d.creates)
	d.identifies = window{}
	d.relink()
	d.changed(Change{Kind: GuildChanged})
	d.unlock()
	d.InvalidateSessions()
	return nil
}

func (d *Discord) readSaved(dir string) (s saved, err error) {
	path := filepath.Join(dir, savedWorld)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	var earlier struct{ Host string }
	if err = json.Unmarshal(data, &earlier); err == nil {
		data = bytes.ReplaceAll(data, []byte("//"+earlier.Host+"/attachments/"), []byte("//"+d.host+"/attachments/"))
		err = putTogether(data, reflect.ValueOf(&s).Elem())
	}
	if err != nil {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if s.bot.ID != d.firstBot.ID || s.owner.ID != d.owner.ID {
		return s, fmt.Errorf("%s is the world of another bot", path)
	}
	for id, file := range s.messages.files {
		if file.Data, err = os.ReadFile(filepath.Join(dir, savedUploads, id.String())); err != nil {
			return s, fmt.Errorf("%s lacks an upload: %s", dir, err.Error()) // not ErrNotExist: there is a world
		}
		s.messages.files[id] = file
	}
	return s, nil
}

// relink restores the fields that are not saved.
func (d *Discord) relink() {
	for _, ch := range d.channels {
		if ch.guild = d.guilds[ch.GuildID]; ch.guild == nil {
			d.dms[ch.Recipient] = ch
		}
	}
	for _, m := range d.messages {
		m.channel = d.channels[m.ChannelID]
	}
	for _, i := range d.recentInteractions {
		i.d, i.done, d.interactions[i.ID] = d, make(chan struct{}), i
		close(i.done)
	}
}

// isSaved leaves out the fields that point back up, and those that mean something only in a running process.
func isSaved(field reflect.StructField) bool {
	return field.Type.Kind() != reflect.Chan && !slices.Contains(unsavedTypes, field.Type)
}

var unsavedTypes = []reflect.Type{
	reflect.TypeFor[*Discord](), reflect.TypeFor[*guild](), reflect.TypeFor[*channel](), reflect.TypeFor[*Interaction](), reflect.TypeFor[*time.Timer](),
}
