package emulator_test

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

const discordJSVersion = "14.28.1"

func TestADiscordJSBot(t *testing.T) {
	t.Parallel()
	modules := installDiscordJS(t)
	f := startWith(t, emulator.Config{})
	ctx, stop := context.WithCancel(f.ctx)
	bot := exec.CommandContext(ctx, "node", filepath.Join("testdata", "discordjs-bot.cjs"))
	bot.Env = append(os.Environ(), "NODE_PATH="+modules, "DISCORD_TOKEN="+f.Token(), "DISCORD_API_URL="+f.URL())
	bot.Stderr = t.Output()
	f.ok(bot.Start())
	exited := make(chan struct{})
	go func() {
		t.Log("the bot ended:", bot.Wait())
		stop()
		close(exited)
	}()
	defer func() { stop(); <-exited }()

	role := f.role(emulator.Role{Name: "Red"})
	f.ok(f.Wait(ctx, func() bool { return len(f.Commands(0)) == 1 }))

	offer, err := must(f.client.Slash("offer", emulator.Values{"role": role})).Answer(ctx)
	f.ok(err)
	f.equal(offer.Content, "Red is on offer in Guild")
	terms, _ := f.File(offer.Attachments[0].ID)
	f.equal(string(terms.Data), "Be kind.")

	click := must(f.client.Click(offer.ID, role.String()))
	f.ok(click.Wait(ctx))
	granted, err := must(f.client.Submit(click, emulator.Values{"why": "I like red"})).Answer(ctx)
	f.ok(err)
	f.equal(granted.Content, "Granted: I like red")
	f.equal(granted.Private(), true)
	f.equal(f.rolesOf(f.ann), []emulator.ID{role})
	f.equal(f.message(offer.ID).Reactions[0].Emoji.Name, "✅")

	f.CloseGateway(4000)
	missed := must(f.client.Click(offer.ID, role.String()))
	f.ok(missed.Wait(ctx))
	f.equal(f.Sessions()[0].Resumes, 1)
}

// installDiscordJS returns a node_modules folder, which is kept in the user's cache.
func installDiscordJS(t *testing.T) string {
	unavailable := t.Skipf
	if os.Getenv("CI") != "" {
		unavailable = t.Fatalf
	}
	for _, program := range []string{"node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			unavailable("this test needs Node.js and npm: %v", err)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	dir := filepath.Join(cache, "buttonwood", "discord.js-"+discordJSVersion)
	modules := filepath.Join(dir, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		return modules
	}
	// Installed aside and renamed, so that an interrupted run leaves nothing that looks complete.
	staging := dir + "." + rand.Text()
	defer os.RemoveAll(staging)
	npm := exec.CommandContext(t.Context(), "npm", "install", "--prefix", staging,
		"--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "discord.js@"+discordJSVersion)
	if output, err := npm.CombinedOutput(); err != nil {
		unavailable("installing discord.js: %v\n%s", err, output)
	}
	if err := os.Rename(staging, dir); err != nil && !os.IsExist(err) { // another run may have been quicker
		t.Fatal(err)
	}
	return modules
}
