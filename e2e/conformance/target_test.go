package conformance_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// The live target has variables of its own, so that a bot's DISCORD_TOKEN never turns it on.
const (
	tokenVariable = "CONFORMANCE_LIVE_TOKEN"
	guildVariable = "CONFORMANCE_LIVE_GUILD"
)

// mostMembers tells a throwaway guild from a real one.
const mostMembers = 10

// target is a Discord, and a guild in it where the bot is an administrator.
type target struct {
	api, token, guild string
	// patience bounds each wait. identifyInterval is the pause that Discord asks for between new sessions.
	patience, identifyInterval time.Duration
	lastIdentify               time.Time
}

// liveTarget is nil if the variables do not ask for it.
func liveTarget(getenv func(string) string) (*target, error) {
	token, guild := strings.TrimSpace(getenv(tokenVariable)), strings.TrimSpace(getenv(guildVariable))
	switch {
	case token == "" && guild == "":
		return nil, nil
	case token == "" || guild == "":
		return nil, errors.New("set both " + tokenVariable + " and " + guildVariable + ", or neither")
	}
	if _, err := emulator.ParseID(guild); err != nil {
		return nil, errors.New(guildVariable + " is not a guild's ID") // not quoted: it may be the token
	}
	return &target{api: "https://discord.com/api/v10", token: token, guild: guild, patience: 20 * time.Second, identifyInterval: 6 * time.Second}, nil
}

func emulatedTarget(t *testing.T) (*target, *emulator.Discord) {
	d, err := emulator.Start(emulator.Config{SkipOpenAPI: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	guild, err := d.AddGuild(emulator.Guild{Name: "Throwaway"})
	if err == nil {
		err = d.UpdateRole(guild.ID, guild.BotRoleID, func(r *emulator.Role) { r.Permissions = emulator.Administrator })
	}
	if err != nil {
		t.Fatal(err)
	}
	return &target{api: d.URL(), token: d.Token(), guild: guild.ID.String(), patience: time.Minute}, d
}

// check is one question, and the emulator's answer to it.
type check struct {
	name string
	// guessed marks an answer that Discord's documentation does not give.
	guessed bool
	want    string
	observe func(*probe) string
}

// difference is what to print if the target answered otherwise, or "".
func (c check) difference(got string) string {
	if got == c.want {
		return ""
	}
	basis := "follows the documentation"
	if c.guessed {
		basis = "is a guess"
	}
	return fmt.Sprintf("the target gave %q; the emulator's %q %s", got, c.want, basis)
}

func (on *target) run(t *testing.T) {
	members := newProbe(t, on).must("GET $g?with_counts=true").number("approximate_member_count")
	if members > mostMembers {
		t.Fatalf("the guild has %v members: use a throwaway one with at most %d", members, mostMembers)
	}
	for _, c := range append(restChecks(), gatewayChecks()...) {
		t.Run(c.name, func(t *testing.T) {
			if difference := c.difference(c.observe(newProbe(t, on))); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func TestConformance(t *testing.T) {
	on, err := liveTarget(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	if on != nil {
		on.run(t)
		return
	}
	on, d := emulatedTarget(t)
	contents := func() string {
		g := d.Guilds()[0]
		return fmt.Sprint(g, d.Commands(g.ID), d.Invites(g.ID), d.AutoModRules(g.ID), d.Members(g.ID), d.Messages(0, g.Channels[0].ID))
	}
	before := contents()
	on.run(t)
	if after := contents(); after != before {
		t.Errorf("the checks did not clean up:\n%s\nbecame\n%s", before, after)
	}
	for _, v := range d.Violations() {
		if v.Kind == emulator.Uncovered {
			t.Errorf("a check was not put to the test: %s", v)
		}
	}
}

func TestTheLiveTargetNeedsBothOfItsOwnVariables(t *testing.T) {
	for _, c := range []struct {
		env          map[string]string
		live, refuse bool
	}{
		{env: map[string]string{"DISCORD_TOKEN": "secret"}},
		{env: map[string]string{tokenVariable: "secret"}, refuse: true},
		{env: map[string]string{guildVariable: "1"}, refuse: true},
		{env: map[string]string{tokenVariable: "1", guildVariable: "secret"}, refuse: true},
		{env: map[string]string{tokenVariable: "secret", guildVariable: "1"}, live: true},
	} {
		on, err := liveTarget(func(name string) string { return c.env[name] })
		if (on != nil) != c.live || (err != nil) != c.refuse || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("with %v the target is live: %t, and the error is %v", c.env, on != nil, err)
		}
	}
}
