// Package botproc builds a bot once for a run of tests, and runs it as a real process against an emulator.
// A process sees none of the test's environment, and never starts unless DISCORD_API_URL is on loopback.
package botproc

import (
	"crypto/ed25519"
	"encoding/hex"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
)

const (
	// Sample is the package of the sample bot.
	Sample = "github.com/buttonwood-go/buttonwood/bot"

	// HTTP is the setting that serves interactions on a free port: see [Process.InteractionsURL].
	HTTP = "INTERACTIONS_ADDR=127.0.0.1:0"
	// Admin is the setting that serves health checks and metrics on a free port: see [Process.Admin].
	Admin = "ADMIN_ADDR=127.0.0.1:0"
)

// Discord is where a bot connects. *emulator.Discord satisfies it.
type Discord interface {
	URL() string
	Token() string
	PublicKey() ed25519.PublicKey
}

// Bot is a binary with its settings, from which any number of processes can be started.
type Bot struct {
	// Dir is the working directory, empty at first. The default database is data/bot.db in it.
	Dir string
	// Wrapper is a command, such as prlimit and its flags, that is given the bot's command line to execute.
	Wrapper []string

	tb     testing.TB
	binary string
	env    []string
}

// New builds the main package pkg, and sets it up with discord's address, token and public key.
func New(tb testing.TB, pkg string, discord Discord) Bot {
	tb.Helper()
	return Bot{Dir: tb.TempDir(), tb: tb, binary: build(tb, pkg), env: []string{
		"DISCORD_API_URL=" + discord.URL(),
		"DISCORD_TOKEN=" + discord.Token(),
		"DISCORD_PUBLIC_KEY=" + hex.EncodeToString(discord.PublicKey()),
	}}
}

// With returns a copy that has further settings, each as NAME=value. The last of a name counts.
func (b Bot) With(settings ...string) Bot {
	b.env = slices.Concat(b.env, settings)
	return b
}

// Run runs a subcommand to its end.
func (b Bot) Run(args ...string) Result {
	b.tb.Helper()
	return b.Start(args...).Wait()
}

// Serve starts the subcommand run, and returns once the bot answers on its addresses.
// Its gateway, if it needs one, connects a second or so later.
func (b Bot) Serve() *Process {
	b.tb.Helper()
	p := b.Start("run")
	p.WaitLog("msg=started")
	return p
}

func checkLoopback(env []string) error {
	var address string
	for _, setting := range env {
		if value, ok := strings.CutPrefix(setting, "DISCORD_API_URL="); ok {
			address = value
		}
	}
	if parsed, err := url.Parse(address); err == nil {
		if ip, err := netip.ParseAddr(parsed.Hostname()); err == nil && ip.IsLoopback() {
			return nil
		}
	}
	return fmt.Errorf("DISCORD_API_URL is %q, but a test's bot may only be pointed at a loopback IP address", address)
}
