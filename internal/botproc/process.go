package botproc

import (
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. Only a failing test spends it.
const patience = time.Minute

// Process is a running bot. It is killed when its test ends, and its log is shown if the test failed.
// Methods that wait fail the test in the end, so call them from the test's goroutine.
type Process struct {
	tb             testing.TB
	command        *exec.Cmd
	stdout, stderr *output
	exited         chan struct{}
}

// Result is how a process ended.
type Result struct {
	// Code is the exit status, or -1 if a signal ended the process.
	Code           int
	Stdout, Stderr string
}

// Start starts a subcommand and returns at once.
func (b Bot) Start(args ...string) *Process {
	b.tb.Helper()
	if err := checkLoopback(b.env); err != nil {
		b.tb.Fatal(err)
	}
	line := slices.Concat(b.Wrapper, []string{b.binary}, args)
	p := &Process{
		tb: b.tb, command: exec.CommandContext(context.Background(), line[0], line[1:]...),
		stdout: newOutput(), stderr: newOutput(), exited: make(chan struct{}),
	}
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = b.Dir, b.env, p.stdout, p.stderr
	if err := p.command.Start(); err != nil {
		b.tb.Fatal(err)
	}
	go func() {
		_ = p.command.Wait() // Result has the status
		close(p.exited)
	}()
	b.tb.Cleanup(func() {
		p.Kill()
		if log := p.Log(); b.tb.Failed() {
			b.tb.Logf("log of process %d, %q:\n%s", p.PID(), args, log[max(0, len(log)-8<<10):])
		}
	})
	return p
}

// PID is the process's ID.
func (p *Process) PID() int { return p.command.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Kill ends the process with SIGKILL, and returns when it is gone.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.exited
}

// Stop sends SIGTERM, and fails the test unless the process then exits with status 0.
func (p *Process) Stop() {
	p.tb.Helper()
	p.Signal(syscall.SIGTERM)
	if result := p.Wait(); result.Code != 0 {
		p.tb.Fatalf("exit status %d after SIGTERM, want 0", result.Code)
	}
}

// Wait returns when the process has ended.
func (p *Process) Wait() Result {
	p.tb.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.tb.Fatalf("process %d is still running", p.PID())
	}
	stdout, _ := p.stdout.read()
	return Result{Code: p.command.ProcessState.ExitCode(), Stdout: stdout, Stderr: p.Log()}
}

// Log is what the process has written to standard error so far.
func (p *Process) Log() string {
	text, _ := p.stderr.read()
	return text
}

// WaitLog waits for a match of a regular expression in the log, and returns its last group, or else all of it.
func (p *Process) WaitLog(pattern string) string {
	p.tb.Helper()
	return p.await(p.stderr, pattern)
}

// WaitOutput is WaitLog for standard output.
func (p *Process) WaitOutput(pattern string) string {
	p.tb.Helper()
	return p.await(p.stdout, pattern)
}

func (p *Process) await(stream *output, pattern string) string {
	p.tb.Helper()
	wanted, timeout := regexp.MustCompile(pattern), time.After(patience)
	for ended := false; ; {
		text, grown := stream.read()
		if match := wanted.FindStringSubmatch(text); match != nil {
			return match[len(match)-1]
		}
		if ended {
			p.tb.Fatalf("process %d ended without writing %q", p.PID(), pattern)
		}
		select {
		case <-grown:
		case <-p.exited:
			ended = true
		case <-timeout:
			p.tb.Fatalf("process %d has not written %q", p.PID(), pattern)
		}
	}
}

func (p *Process) url(setting, path string) string {
	p.tb.Helper()
	return "http://" + p.WaitLog(`msg=listening setting=`+setting+` addr=(\S+)\n`) + path
}

// InteractionsURL is where a process with the setting [HTTP] takes interactions.
func (p *Process) InteractionsURL() string {
	p.tb.Helper()
	return p.url("INTERACTIONS_ADDR", "/interactions")
}

// Admin gets a path, such as /metrics, from a process with the setting [Admin].
// If no answer comes, the status is 0 and the body says why.
func (p *Process) Admin(path string) (status int, body string) {
	p.tb.Helper()
	response, err := (&http.Client{Timeout: patience}).Get(p.url("ADMIN_ADDR", path))
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(data)
}

// WaitAdmin asks for a path until the answer has the status and contains the text, and returns its body.
func (p *Process) WaitAdmin(path string, status int, text string) string {
	p.tb.Helper()
	for timeout := time.After(patience); ; {
		got, body := p.Admin(path)
		if got == status && strings.Contains(body, text) {
			return body
		}
		select {
		case <-time.After(25 * time.Millisecond):
		case <-p.exited:
			p.tb.Fatalf("process %d ended before %s answered %d %q", p.PID(), path, status, text)
		case <-timeout:
			p.tb.Fatalf("%s answers %d, want %d with %q:\n%s", path, got, status, text, body)
		}
	}
}

// WaitReady waits until a process with the setting [Admin] says that it is ready.
func (p *Process) WaitReady() {
	p.tb.Helper()
	p.WaitAdmin("/readyz", http.StatusOK, "")
}

// output collects a stream, and wakes those who wait for more of it.
type output struct {
	mu    sync.Mutex
	text  strings.Builder
	grown chan struct{}
}

func newOutput() *output { return &output{grown: make(chan struct{})} }

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.grown)
	o.grown = make(chan struct{})
	return o.text.Write(data)
}

func (o *output) read() (text string, grown <-chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String(), o.grown
}
