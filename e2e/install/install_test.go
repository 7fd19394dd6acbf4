package install_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"
)

const (
	modulePath = "github.com/buttonwood-go/buttonwood"
	checkout   = "../.."
)

func TestAModuleDependsOnThisOneThroughGit(t *testing.T) {
	version, archive := pack(t)
	repository, project := t.TempDir(), t.TempDir()
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	source, err := fs.Sub(files, modulePath+"@"+version)
	must(t, err)
	must(t, os.CopyFS(repository, source))
	// In a linked work tree .git is a file, which gets packed, and would lead the commit and tag into the real repository.
	must(t, os.RemoveAll(filepath.Join(repository, ".git")))
	for _, command := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Release"}, {"tag", version}} {
		run(t, repository, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append([]string{"-c", "user.name=CI", "-c", "user.email=ci@example.com"}, command...)...)
	}

	// These are the steps of docs/first-bot.md.
	env := []string{
		"GOPRIVATE=" + modulePath, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
	}
	must(t, os.CopyFS(project, os.DirFS(filepath.Join(checkout, "examples", "starter"))))
	run(t, project, env, "go", "mod", "init", "example.com/mybot")
	run(t, project, env, "go", "get", modulePath+"@"+version)
	run(t, project, env, "go", "mod", "tidy")
	run(t, project, env, "go", "test", ".")
	run(t, project, env, "go", "build", "-o", "mybot", ".")
	wantAnswer(t, filepath.Join(project, "mybot"), "hello", map[string]string{"to": "world"}, "Hello, world!")
}

func TestTheSampleBotInstallsFromAModuleZip(t *testing.T) {
	version, archive := pack(t)
	proxy, bin := t.TempDir(), t.TempDir()
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	must(t, err)
	versions := filepath.Join(proxy, modulePath, "@v")
	must(t, os.MkdirAll(versions, 0o700))
	for name, content := range map[string][]byte{
		"list": []byte(version), version + ".info": fmt.Appendf(nil, `{"Version":%q}`, version), version + ".mod": goMod, version + ".zip": archive,
	} {
		must(t, os.WriteFile(filepath.Join(versions, name), content, 0o600))
	}

	env := []string{"GOBIN=" + bin, "GONOSUMDB=" + modulePath, "GOPROXY=file://" + proxy + "," + goEnv(t, "GOPROXY")}
	run(t, bin, env, "go", "install", modulePath+"/bot@"+version)
	bot := filepath.Join(bin, "bot")
	if printed := run(t, bin, nil, bot, "version"); !strings.Contains(printed, version) {
		t.Errorf("version printed %q, want %s", printed, version)
	}
	wantAnswer(t, bot, "ping", nil, "Pong!")
}

func TestTheSampleBotCrossCompilesWithoutCgo(t *testing.T) {
	onlyInCI(t)
	for _, target := range [][2]string{{"linux", "arm64"}, {"darwin", "arm64"}, {"windows", "amd64"}} {
		binary := filepath.Join(t.TempDir(), "bot")
		run(t, checkout, []string{"CGO_ENABLED=0", "GOOS=" + target[0], "GOARCH=" + target[1]}, "go", "build", "-o", binary, "./bot")
		info, err := buildinfo.ReadFile(binary)
		must(t, err)
		if !slices.Contains(info.Settings, debug.BuildSetting{Key: "GOOS", Value: target[0]}) {
			t.Errorf("the binary for %s was built with %v", target[0], info.Settings)
		}
	}
}

func onlyInCI(t *testing.T) {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skip("set CI=true to run the installation tests")
	}
}

// pack zips the checkout as the go command would, under a version that no module cache has seen.
func pack(t *testing.T) (version string, archive []byte) {
	t.Helper()
	onlyInCI(t)
	version = fmt.Sprint("v0.0.1-check", time.Now().UnixNano())
	var zipped bytes.Buffer
	must(t, modzip.CreateFromDir(&zipped, module.Version{Path: modulePath, Version: version}, checkout))
	cache := goEnv(t, "GOMODCACHE")
	t.Cleanup(func() {
		downloads, _ := filepath.Glob(filepath.Join(cache, "cache", "download", modulePath, "@v", version+".*"))
		unpacked := filepath.Join(cache, modulePath+"@"+version)
		_ = exec.Command("chmod", "-R", "u+w", unpacked).Run() // it is absent if the test failed early
		for _, path := range append(downloads, unpacked) {
			must(t, os.RemoveAll(path))
		}
	})
	return version, zipped.Bytes()
}

// wantAnswer runs the binary's playground, and uses a command as its page does.
func wantAnswer(t *testing.T, binary, command string, options map[string]string, want string) {
	t.Helper()
	playground := exec.CommandContext(t.Context(), binary, "playground", "--addr", "127.0.0.1:0")
	playground.Dir, playground.Stderr = t.TempDir(), t.Output()
	playground.Cancel = func() error { return playground.Process.Signal(os.Interrupt) }
	output, err := playground.StdoutPipe()
	must(t, err)
	must(t, playground.Start())
	t.Cleanup(func() { _ = playground.Wait() }) // it reports the end of the test's context
	var address string
	for lines := bufio.NewScanner(output); address == "" && lines.Scan(); {
		address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	if address == "" {
		t.Fatal("the playground printed no address")
	}

	live, handshake, err := websocket.DefaultDialer.DialContext(t.Context(), "ws://"+address+"/api/live", nil)
	must(t, err)
	defer handshake.Body.Close()
	defer live.Close()
	must(t, live.SetReadDeadline(time.Now().Add(time.Minute)))
	var first struct {
		View struct{ User, Channel string }
	}
	must(t, live.ReadJSON(&first))
	request, err := json.Marshal(map[string]any{"user": first.View.User, "channel": first.View.Channel, "type": 1, "name": command, "values": options})
	must(t, err)
	response, err := http.Post("http://"+address+"/api/command", "application/json", bytes.NewReader(request))
	must(t, err)
	defer response.Body.Close()
	for {
		var update struct{ Messages json.RawMessage }
		if err := live.ReadJSON(&update); err != nil {
			t.Fatalf("/%s got %s, and the page was never shown %q: %v", command, response.Status, want, err)
		}
		if bytes.Contains(update.Messages, []byte(want)) {
			return
		}
	}
}

func run(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return run(t, ".", nil, "go", "env", name)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
