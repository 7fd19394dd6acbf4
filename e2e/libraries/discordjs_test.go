package libraries_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const discordJSVersion = "14.28.1"

func TestDiscordJS(t *testing.T) {
	w := newWorld(t)
	w.run([]string{"NODE_PATH=" + installDiscordJS(t)}, "node", filepath.Join("testdata", "bot.cjs"))
	w.liveADay()
}

// installDiscordJS returns a node_modules folder, which is kept in the user's cache.
func installDiscordJS(t *testing.T) string {
	for _, program := range []string{"node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			unavailable(t, "this test needs Node.js and npm: %v", err)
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
		unavailable(t, "installing discord.js: %v\n%s", err, output)
	}
	if err := os.Rename(staging, dir); err != nil && !os.IsExist(err) { // another run may have been quicker
		t.Fatal(err)
	}
	return modules
}
