// Package examples_test checks the examples that are not packages of this module.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
)

func TestMain(m *testing.M) { botproc.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// go test ./... does not enter another module by itself.
func TestThePluginInAModuleOfItsOwn(t *testing.T) {
	t.Parallel()
	workspace, err := filepath.Abs("thirdparty/go.work")
	must(t, err)
	test := exec.CommandContext(t.Context(), "go", "test", "./...")
	test.Dir = filepath.Dir(workspace)
	test.Env = append(test.Environ(), "GOWORK="+workspace, "GOFLAGS=")
	if output, err := test.CombinedOutput(); err != nil || !strings.Contains(string(output), "ok  \texample.com/thirdparty/kudos") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheSampleBotAcceptsTheExampleFiles(t *testing.T) {
	t.Parallel()
	d, err := emulator.Start(emulator.Config{})
	must(t, err)
	defer d.Close()
	bot := botproc.New(t, botproc.Sample, d)
	settings, err := os.ReadFile("../bot.example.toml")
	must(t, err)
	must(t, os.CopyFS(filepath.Join(bot.Dir, "locales"), os.DirFS("../locales.example")))

	must(t, os.WriteFile(filepath.Join(bot.Dir, "bot.toml"), settings, 0o600))
	if result := bot.Run("commands", "sync"); result.Code != 0 {
		t.Fatalf("%+v", result)
	}
	if !slices.ContainsFunc(d.Commands(0), func(c emulator.Command) bool { return c.DescriptionLocalizations["de"] != "" }) {
		t.Error("no command was translated")
	}

	must(t, os.WriteFile(filepath.Join(bot.Dir, "bot.toml"), append(settings, "misspelt = 1\n"...), 0o600))
	if result := bot.Run("commands", "sync"); result.Code == 0 || !strings.Contains(result.Stderr, "misspelt") {
		t.Errorf("bot.toml was not read: %+v", result)
	}
}
