package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const (
	patience = time.Minute
	spoilt   = "It's the \"butler\": 執事 👀"
)

func TestMain(m *testing.M) { botproc.Main(m) }

// Each folder in testdata holds dumps of databases that one version of the sample bot wrote. Their first lines
// record what Discord held at the time. Every later version must open them as they are.
func TestDatabasesOfEarlierVersionsStillWork(t *testing.T) {
	versions, err := os.ReadDir("testdata")
	must(t, err)
	for _, version := range versions {
		t.Run(version.Name(), func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, url string) {
				dialect := "sqlite"
				if database.IsPostgresURL(url) {
					dialect = "postgres"
				}
				dump, err := os.ReadFile(filepath.Join("testdata", version.Name(), dialect+".sql"))
				must(t, err)
				s := newScene(t)
				_, err = dbtest.Open(t, url).DB.ExecContext(t.Context(), s.restore(string(dump)))
				must(t, err)
				s.run(url)
				s.useWhatWasShown()
			})
		})
	}
}

// scene is a guild, and the IDs in it by the names that the dumps use.
type scene struct {
	*testing.T
	discord *emulator.Discord
	ids     map[string]emulator.ID
	member  emulator.Client
}

func newScene(t *testing.T) *scene {
	t.Helper()
	d, err := emulator.Start(emulator.Config{Deadline: patience})
	must(t, err)
	t.Cleanup(d.Close)
	guild, err := d.AddGuild(emulator.Guild{Name: "Fixture"})
	must(t, err)
	log, err := d.AddChannel(guild.ID, emulator.Channel{Name: "log"})
	must(t, err)
	user := d.AddUser(emulator.User{Username: "member"})
	must(t, d.AddMember(guild.ID, user.ID))
	s := &scene{t, d, map[string]emulator.ID{"application": d.Bot().ID, "guild": guild.ID, "general": guild.Channels[0].ID, "log": log.ID}, d.As(user.ID, guild.Channels[0].ID)}
	for _, name := range []string{"Red", "Green", "Blue"} {
		role, err := d.AddRole(guild.ID, emulator.Role{Name: name})
		must(t, err)
		s.ids[name] = role.ID
	}
	return s
}

// restore posts the recorded messages again, and returns the dump with this guild's IDs in place of the recorded ones.
func (s *scene) restore(dump string) string {
	for _, id := range regexp.MustCompile(`(?m)^-- id (\w+) (\d+)`).FindAllStringSubmatch(dump, -1) {
		dump = strings.ReplaceAll(dump, id[2], s.ids[id[1]].String())
	}
	for _, message := range regexp.MustCompile(`(?m)^-- message (\w+) (\d+) (.+)`).FindAllStringSubmatch(dump, -1) {
		s.ids[message[1]] = s.post(message[3])
		dump = strings.ReplaceAll(dump, message[2], s.ids[message[1]].String())
	}
	return dump
}

func (s *scene) post(body string) emulator.ID {
	address := s.discord.URL() + "/channels/" + s.ids["general"].String() + "/messages"
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, address, strings.NewReader(body))
	must(s.T, err)
	request.Header = http.Header{"Authorization": {"Bot " + s.discord.Token()}, "Content-Type": {"application/json"}, "User-Agent": {"DiscordBot (test, 1)"}}
	response, err := http.DefaultClient.Do(request)
	must(s.T, err)
	defer response.Body.Close()
	var created struct{ ID emulator.ID }
	if err := json.NewDecoder(response.Body).Decode(&created); err != nil || created.ID == 0 {
		s.Fatalf("post %s: %s, %v", body, response.Status, err)
	}
	return created.ID
}

func (s *scene) run(url string) {
	// The dumps grow older, and their regular IDs must not idle out for that.
	botproc.New(s.T, botproc.Sample, s.discord).With("DATABASE_URL="+url, "COMPONENT_IDLE_LIMIT=36500d").Serve()
	s.await("the gateway", func() bool { return len(s.discord.Sessions()) > 0 })
}

func (s *scene) useWhatWasShown() {
	if answer := s.answer(s.member.Click(s.ids["spoiler"], s.customID("spoiler"))); answer != spoilt {
		s.Errorf("the spoiler says %q", answer)
	}
	if answer := s.answer(s.member.Slash("ping", nil)); !strings.Contains(answer, "switched off") {
		s.Errorf("a plugin that was switched off says %q", answer)
	}
	s.answer(s.member.Click(s.ids["buttons"], s.customID("buttons")))
	s.answer(s.member.Select(s.ids["menu"], s.customID("menu"), s.ids["Green"].String()))
	must(s.T, s.member.React(s.ids["reactions"], "🔵"))
	for _, name := range []string{"Red", "Green", "Blue"} {
		s.await("the role "+name+" and its line in the log", func() bool {
			member, _ := s.discord.Member(s.ids["guild"], s.member.UserID)
			return slices.Contains(member.Roles, s.ids[name]) && slices.ContainsFunc(s.discord.Messages(0, s.ids["log"]), func(m emulator.Message) bool {
				return strings.Contains(m.Content, "added <@&"+s.ids[name].String()+">")
			})
		})
	}
}

// customID returns the first on the named message.
func (s *scene) customID(name string) string {
	message, _ := s.discord.Message(0, s.ids[name])
	return message.Components[0].Components[0].CustomID
}

func (s *scene) answer(interaction *emulator.Interaction, err error) string {
	s.Helper()
	must(s.T, err)
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	defer cancel()
	message, err := interaction.Answer(ctx)
	must(s.T, err)
	return message.Content
}

func (s *scene) await(what string, done func() bool) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	defer cancel()
	if err := s.discord.Wait(ctx, done); err != nil {
		s.Fatalf("waiting for %s: %v", what, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
