package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

const discordJSVersion = "14.28.1"

// program is a bot that is ready to run.
type program struct {
	path      string
	args, env []string
}

// A contender is a bot and its configuration.
type contender struct {
	name   string
	source string // a package; none for discord.js
	args   []string
	env    []string
}

// peerGC trades memory for CPU, as someone tuning a bot would. Buttonwood runs on Go's default.
const peerGC = "GOGC=400"

var (
	buttonwood = contender{name: "Buttonwood", source: "github.com/buttonwood-go/buttonwood/bot", args: []string{"run"}}
	wideBot    = contender{name: "Buttonwood", source: "./bots/wide", args: []string{"run"}}
	disgo      = contender{name: "disgo", source: "./bots/disgo", env: []string{peerGC}}
	discordgo  = contender{name: "discordgo", source: "./bots/discordgo", env: []string{peerGC}}
	discordJS  = contender{name: "discord.js"}
	fastDisgo  = contender{name: "disgo + goccy", source: disgo.source, env: []string{peerGC, "JSON_CODEC=goccy"}}
)

// build compiles or installs the contender, the first time that it is needed.
func (b *bench) build(ctx context.Context, c contender) (program, error) {
	if c.source == "" {
		return installDiscordJS(ctx)
	}
	if b.built[c.source] == "" {
		binary := filepath.Join(b.dir, path.Base(c.source))
		build := exec.CommandContext(ctx, "go", "build", "-o", binary, c.source)
		if c.source == buttonwood.source {
			build.Dir = ".." // with the main module's own versions
		}
		if output, err := build.CombinedOutput(); err != nil {
			return program{}, fmt.Errorf("build %s: %w\n%s", c.source, err, output)
		}
		b.built[c.source] = binary
	}
	return program{path: b.built[c.source], args: c.args, env: c.env}, nil
}

func installDiscordJS(ctx context.Context) (program, error) {
	node, nodeErr := exec.LookPath("node")
	dir, err := filepath.Abs(filepath.Join("out", "discord.js-"+discordJSVersion))
	if err = errors.Join(nodeErr, err); err != nil {
		return program{}, fmt.Errorf("discord.js needs Node.js and npm: %w", err)
	}
	modules := filepath.Join(dir, "node_modules")
	if _, err := os.Stat(filepath.Join(dir, "package.json")); err != nil { // npm writes that last
		npm := exec.CommandContext(ctx, "npm", "install", "--prefix", dir, "--save-exact",
			"--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "discord.js@"+discordJSVersion)
		if output, err := npm.CombinedOutput(); err != nil {
			return program{}, fmt.Errorf("install discord.js: %w\n%s", err, output)
		}
	}
	script, err := filepath.Abs(filepath.Join("bots", "discordjs", "bot.cjs"))
	return program{path: node, args: []string{script}, env: []string{"NODE_PATH=" + modules, "NODE_ENV=production"}}, err
}
