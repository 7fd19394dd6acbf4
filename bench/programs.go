package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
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
	source string // a package, or the absolute path of a program; none for discord.js
	args   []string
	env    []string
}

// peerGC trades memory for CPU, as someone tuning a bot would. Buttonwood runs on its defaults.
const peerGC = "GOGC=400"

var (
	buttonwood = contender{name: "Buttonwood", source: "github.com/buttonwood-go/buttonwood/bot", args: []string{"run"}}
	listening  = contender{name: "Buttonwood", source: "./bots/listening", args: []string{"run"}}
	wideBot    = contender{name: "Buttonwood", source: "./bots/wide", args: []string{"run"}}
	disgo      = contender{name: "disgo", source: "./bots/disgo", env: []string{peerGC}}
	discordgo  = contender{name: "discordgo", source: "./bots/discordgo", env: []string{peerGC}}
	discordJS  = contender{name: "discord.js"}
	fastDisgo  = contender{name: "disgo + goccy", source: disgo.source, env: []string{peerGC, "JSON_CODEC=goccy"}}
)

// with returns the contender with further settings.
func (c contender) with(env ...string) contender {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c contender) named(name string) contender {
	c.name = name
	return c
}

// samples are the sample bot and the build that it is being compared with, if any.
func (b *bench) samples() []contender {
	if b.baseline == "" {
		return []contender{buttonwood}
	}
	return []contender{buttonwood, {name: "Baseline", source: b.baseline, args: buttonwood.args}}
}

// build compiles or installs the contender, the first time that it is needed.
func (b *bench) build(ctx context.Context, c contender) (program, error) {
	if c.source == "" {
		return installDiscordJS(ctx, c.env)
	}
	if filepath.IsAbs(c.source) {
		b.built[c.source] = c.source
	}
	if b.built[c.source] == "" {
		binary := filepath.Join(b.dir, "..", path.Base(c.source)) // where the next run finds it up to date
		build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binary, c.source)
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

func installDiscordJS(ctx context.Context, env []string) (program, error) {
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
	return program{path: node, args: []string{script}, env: append([]string{"NODE_PATH=" + modules, "NODE_ENV=production"}, env...)}, err
}
