package browser_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

// project is a copy of testdata/watched in a module of its own, with its playground running.
type project struct {
	testing.TB
	dir   string
	lines chan string
}

// watchProject is not for parallel tests: its builds would starve the bots of others, which have 3 s to answer.
func watchProject(tb testing.TB, changes ...func(project)) (project, instance) {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("it stops the playground with a signal")
	}
	p := project{tb, tb.TempDir(), make(chan string, 1000)}
	root, err := filepath.Abs("../..")
	p.check(err)
	p.check(os.CopyFS(p.dir, os.DirFS("testdata/watched")))
	p.write("go.sum", p.read("../go.sum"))
	p.write("go.mod", strings.NewReplacer("github.com/buttonwood-go/buttonwood/e2e", "example.com/watched", "=> ..", fmt.Sprintf("=> %q", root)).Replace(p.read("../go.mod")))
	for _, change := range changes {
		change(p)
	}
	executable := filepath.Join(tb.TempDir(), "watched")
	build := exec.CommandContext(tb.Context(), "go", "build", "-ldflags=-s -w", "-o", executable, ".")
	build.Dir = p.dir
	if output, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, output)
	}

	output, input, err := os.Pipe()
	p.check(err)
	scratch := tb.TempDir()
	run := exec.Command(executable, "playground", "--watch", "--addr=0")
	run.Dir, run.Stdout, run.Stderr, run.Env = p.dir, input, input, append(os.Environ(), "TMPDIR="+scratch)
	p.check(run.Start())
	p.check(input.Close())
	go func() {
		defer close(p.lines)
		defer output.Close()
		for lines := bufio.NewScanner(output); lines.Scan(); {
			p.lines <- lines.Text()
		}
	}()
	tb.Cleanup(func() {
		p.check(run.Process.Signal(os.Interrupt))
		for line := range p.lines { // it ends only when no child is left
			tb.Log(line)
		}
		p.check(run.Wait())
		for _, pattern := range []string{"buttonwood-*", "go-build*"} {
			if left, _ := filepath.Glob(filepath.Join(scratch, pattern)); len(left) > 0 {
				tb.Errorf("it left %v", left)
			}
		}
	})
	return p, instance{url: regexp.MustCompile(`http://\S+`).FindString(p.printed("The playground is at"))}
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) read(path string) string {
	text, err := os.ReadFile(path)
	p.check(err)
	return string(text)
}

func (p project) write(name, text string) {
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

// edit saves the original main.go with replacements.
func (p project) edit(pairs ...string) {
	p.write("main.go", strings.NewReplacer(pairs...).Replace(p.read("testdata/watched/main.go")))
}

// printed waits for a line in the terminal.
func (p project) printed(text string) string {
	p.Helper()
	for timeout := time.After(3 * time.Minute); ; {
		select {
		case line, open := <-p.lines:
			if !open {
				p.Fatalf("the playground ended before printing %q", text)
			}
			if p.Log(line); strings.Contains(line, text) {
				return line
			}
		case <-timeout:
			p.Fatalf("the terminal does not show %q", text)
		}
	}
}

func TestWatchSwapsTheBotUnderThePage(t *testing.T) {
	p, in := watchProject(t)
	page := open(t, in)
	page.see("#channels", "lobby")
	page.send("/hello")
	p.printed("printed by the bot")
	page.skipAhead("1 hour")
	waves := 0
	wantWave := func(text string) {
		t.Helper()
		waves++
		page.click(".message button", "Wave")
		script[bool](page, `return until("the answer", () => [...document.querySelectorAll(".message")].filter((m) => m.innerText.includes(args[0])).length === args[1])`, " wave at ann", waves)
		page.see(".message:last-child", text)
	}
	wantWave("old wave at ann, 1 h ahead")

	p.edit("old wave", "new wave", `{Name: "lobby"}`, `{Name: "attic"}, {Name: "lobby"}`)
	p.printed("swapped in")
	page.see("#channels", "attic")
	page.skipAhead("1 hour")
	page.see("#clock", "+2 h")
	wantWave("new wave at ann, 2 h ahead")
	page.click("#interactions summary", "cache miss")
	page.see("#interactions .facts", `{"at":"ann"}`)

	p.edit("h.ids = ids", "h.ids = idz")
	p.printed("does not build")
	page.see("#problem", "main.go:40:10: undefined: idz")
	wantWave("new wave")
	page.screenshot("compile-error")

	p.edit(`"quit"`, `"Not Valid"`)
	p.printed("has a problem")
	page.see("#problem", "main.go:39: plugin hello")
	wantWave("new wave")

	p.edit("h.ids = ids", `panic("oh no")`)
	p.printed("has a problem")
	page.see("#problem", "main.go:40")
	wantWave("new wave")
	page.screenshot("panic")

	p.edit("old wave", "third wave")
	p.printed("swapped in")
	page.gone("#problem", "")

	p.write("bot.toml", "\n[hello\n")
	p.printed("has a problem")
	page.see("#problem", "bot.toml line 2")
	wantWave("third wave")
	p.write("bot.toml", "")
	p.printed("swapped in")
}

func TestWatchGoesOnAfterAnExitAndAnEditedMigration(t *testing.T) {
	p, in := watchProject(t)
	page := open(t, in)
	page.send("/quit")
	page.see("#banner", "exit status 3")
	page.restartBot()
	page.skipAhead("1 hour")

	p.write("migrations/0001_waves.sql", "CREATE TABLE waves (at TEXT, mood TEXT);")
	p.printed("has a problem")
	page.see("#problem", "0001_waves.sql has changed")
	page.reset()
	page.gone("#problem", "")
	page.gone(".message", "Bye")
	page.send("/hello")
	page.click(".message button", "Wave")
	page.see(".message", "old wave at ann, 0 h ahead")

	p.edit("func main() {", `func init() { panic("too early") }; func main() {`)
	p.printed("has a problem")
	if got := fetch(t, http.MethodPost, in.url+"/api/reset", "{}"); !strings.Contains(got.body, "too early") {
		t.Errorf("a reset with a build that cannot be launched got %+v", got)
	}
	page.skipAhead("1 hour")
	page.see("#clock", "+1 h")
	if resets := script[int](page, `return (await import("./js/state.js")).state.bot.resets`); resets != 1 {
		t.Errorf("the page was told of %d resets, and one took place", resets)
	}

	p.edit("old wave", "last wave") // to be stopped in the middle of a build
	script[bool](page, `return until("the build", () => Boolean(find("#building", "Building") || !find("#problem")))`)
}
