package playground

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// saveDelay is how much a playground that is killed can lose.
const saveDelay = 500 * time.Millisecond

// folders is where a playground has its files.
type folders struct {
	// scratch is removed on exit, and home is scratch too unless the world is kept.
	scratch, home string
	lock          *flock.Flock
	// saving is held while home is written or emptied.
	saving sync.Mutex
	// resets counts how often that has been.
	resets atomic.Int64
}

// notes is what is kept of the playground's own state.
type notes struct {
	Applied   map[string]string
	Dismissed []emulator.ID
}

func (f *folders) kept() bool        { return f.lock != nil }
func (f *folders) database() string  { return filepath.Join(f.home, "bot.db") }
func (f *folders) notes() string     { return filepath.Join(f.home, "playground.json") }
func (f *folders) bareWorld() string { return filepath.Join(f.scratch, "bare") }

func (f *folders) open(keep string) (err error) {
	if f.scratch, err = os.MkdirTemp("", "buttonwood-playground-"); err != nil || keep == "" {
		f.home = f.scratch
		return err
	}
	if f.home, err = filepath.Abs(keep); err != nil {
		return err
	}
	// Reset deletes the database there, so a folder that holds anything else is not taken.
	lock := filepath.Join(f.home, "playground.lock")
	entries, _ := os.ReadDir(f.home) // MkdirAll reports what matters
	if _, err := os.Stat(lock); err != nil && len(entries) > 0 {
		return fmt.Errorf("%s holds files that are not a playground's; keep the world in a folder of its own", f.home)
	}
	if err := os.MkdirAll(f.home, 0o700); err != nil {
		return err
	}
	claim := flock.New(lock)
	if locked, err := claim.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("another playground is using %s; stop it first", f.home)
	}
	f.lock = claim
	return os.WriteFile(filepath.Join(f.home, ".gitignore"), []byte("*\n"), 0o600)
}

// explain adds the way out to an error that may come from what was kept.
func (f *folders) explain(err error) error {
	if err == nil || !f.kept() {
		return err
	}
	return fmt.Errorf("%w\n(to start from an empty world, delete %s)", err, f.home)
}

func (f *folders) close() error {
	if f.kept() {
		return errors.Join(os.RemoveAll(f.scratch), f.lock.Unlock())
	}
	return os.RemoveAll(f.scratch)
}

// load takes up the kept world, if there is one.
func (s *server) load() error {
	if err := s.discord.Save(s.folders.bareWorld()); err != nil || !s.folders.kept() {
		return err
	}
	var kept notes
	text, err := os.ReadFile(s.folders.notes())
	if err == nil {
		err = json.Unmarshal(text, &kept)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = s.discord.Load(s.folders.home)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for name, entry := range kept.Applied {
		s.furnisher.applied.Store(name, entry)
	}
	for _, id := range kept.Dismissed {
		s.dismissed.Store(id, true)
	}
	return err
}

func (s *server) save() error {
	if !s.folders.kept() {
		return nil
	}
	s.folders.saving.Lock()
	defer s.folders.saving.Unlock()
	kept := notes{Applied: map[string]string{}}
	for name, entry := range s.furnisher.applied.Range {
		kept.Applied[fmt.Sprint(name)] = fmt.Sprint(entry)
	}
	for key := range s.dismissed.Range {
		id, _ := key.(emulator.ID)
		kept.Dismissed = append(kept.Dismissed, id)
	}
	text, err := json.Marshal(kept)
	if err == nil {
		err = s.discord.Save(s.folders.home)
	}
	if err == nil {
		err = atomicwriter.WriteFile(s.folders.notes(), text, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the world: %w", err)
	}
	return nil
}

// saveChanges saves the world soon after each change, until ctx ends.
func (s *server) saveChanges(ctx context.Context, failed func(error)) {
	watcher := s.changes.watch()
	defer s.changes.unwatch(watcher)
	for received(ctx, time.After(saveDelay)) {
		s.changes.take(watcher)
		if err := s.save(); err != nil {
			failed(err)
		}
		if !received(ctx, watcher.wake) {
			return
		}
	}
}

// empty leaves a bare guild and no database. No bot may be running.
func (s *server) empty() (err error) {
	s.folders.saving.Lock()
	defer s.folders.saving.Unlock()
	// The notes go first: after a crash, they would claim that the World's entries are there.
	database := s.folders.database()
	for _, path := range []string{s.folders.notes(), database + "-wal", database + "-shm", database} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	s.furnisher.applied.Clear()
	s.dismissed.Clear()
	return errors.Join(err, s.discord.Load(s.folders.bareWorld()))
}
