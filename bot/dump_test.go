package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

var dumpAs = flag.String("dump", "", "write the fixtures of a new format into this new folder of testdata; needs sqlite3 and pg_dump")

// sessionLines are what the dump tools write for their own shells, and not of the database.
var sessionLines = regexp.MustCompile(`(?m)^(--|\\|SET |SELECT pg_catalog.set_config|PRAGMA |BEGIN TRANSACTION;|COMMIT;).*\n|^\n|\bpublic\.`)

func TestDumpFixtures(t *testing.T) {
	if *dumpAs == "" {
		t.Skip("run with -dump vN when a release changes the stored format")
	}
	folder := filepath.Join("testdata", *dumpAs)
	must(t, os.Mkdir(folder, 0o750)) // a fixture is never replaced
	file, server := dbtest.SQLite(t), dbtest.NewCluster(t).URL()
	for dialect, database := range map[string]struct {
		url  string
		tool *exec.Cmd
	}{
		"sqlite":   {file, exec.CommandContext(t.Context(), "sqlite3", file, ".dump")},
		"postgres": {server, exec.CommandContext(t.Context(), "pg_dump", "--no-owner", "--no-privileges", "--column-inserts", server)},
	} {
		held := newScene(t).show(database.url)
		dump, err := database.tool.Output()
		must(t, err)
		must(t, os.WriteFile(filepath.Join(folder, dialect+".sql"), append([]byte(held), sessionLines.ReplaceAll(dump, nil)...), 0o600))
	}
}

// show has the sample bot store all that useWhatWasShown uses, and returns what Discord then holds.
func (s *scene) show(url string) string {
	bot := botproc.New(s.T, botproc.Sample, s.discord).With("DATABASE_URL=" + url)
	process := bot.Serve()
	s.await("the bot", func() bool { return len(s.discord.Sessions()) > 0 && len(s.discord.Commands(0)) > 0 })
	var held strings.Builder
	held.WriteString("-- A database that the sample bot wrote, with what Discord held. Never change this file.\n")
	for _, name := range slices.Sorted(maps.Keys(s.ids)) {
		fmt.Fprintf(&held, "-- id %s %s\n", name, s.ids[name])
	}
	owner := s.discord.As(s.discord.Owner().ID, s.ids["general"])
	record := func(name, command string, options emulator.Values) {
		s.answer(owner.Slash(command, options))
		messages := s.discord.Messages(0, s.ids["general"])
		last := messages[len(messages)-1]
		body, err := json.Marshal(map[string]any{"content": name, "components": append([]emulator.Component{}, last.Components...)})
		must(s.T, err)
		fmt.Fprintf(&held, "-- message %s %s %s\n", name, last.ID, body)
	}
	record("spoiler", "spoiler", emulator.Values{"text": spoilt})
	record("buttons", "roles create", emulator.Values{"title": "Buttons", "roles": "Red", "style": "buttons"})
	record("menu", "roles create", emulator.Values{"title": "Menu", "roles": "Green", "style": "menu"})
	record("reactions", "roles create", emulator.Values{"title": "Reactions", "roles": "🔵 Blue", "style": "reactions"})
	s.answer(owner.Slash("auditlog set", emulator.Values{"channels": s.ids["log"].String()}))
	s.answer(owner.Slash("plugins disable", emulator.Values{"name": "ping"}))
	process.Stop()

	// The stop has stored a session that only this emulator knows. The next start uses it up.
	process = bot.Serve()
	s.answer(owner.Slash("ping", nil))
	process.Kill()
	return held.String()
}
