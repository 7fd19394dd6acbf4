package playground

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
)

// child is a build of the bot in a process of its own, which runs [serveAsChild].
type child struct {
	hello
	around  surroundings
	process *exec.Cmd
	// lifeline is the child's standard input. It exits when that closes, so it cannot outlive the playground.
	lifeline io.Closer
	// exited is closed once lastWords is set.
	exited    chan struct{}
	lastWords error

	mu     sync.Mutex
	detach func()
}

// launch runs an executable with the arguments of this process, and waits until it is ready to start its bot.
func launch(ctx context.Context, executable string, around surroundings) (*child, error) {
	c := &child{around: around, exited: make(chan struct{})}
	greeted := make(chan hello, 1)
	at, hangUp, err := offer(ctx, map[string]http.Handler{
		"greet":   deed(func(g hello) error { greeted <- g; return nil }),
		"attach":  deed(c.attach),
		"detach":  deed(func(none) error { c.letGo(); return nil }),
		"command": deed(func(p packet) error { return around.gateway.Command(p.Op, p.Data) }),
		"move":    deed(func(by time.Duration) error { around.move(by); return nil }),
		"trace":   deed(func(t trace) error { around.trace(t); return nil }),
		"refresh": deed(func(none) error { around.refresh(); return nil }),
	})
	if err != nil {
		return nil, err
	}
	var output tail
	c.process = exec.CommandContext(context.WithoutCancel(ctx), executable, os.Args[1:]...) //nolint:gosec // the author's own program
	c.process.Env = append(os.Environ(), peerVariable+"="+string(at))
	c.process.Stdout, c.process.Stderr, c.process.WaitDelay = os.Stdout, io.MultiWriter(&output, os.Stderr), time.Second
	if c.lifeline, err = c.process.StdinPipe(); err == nil {
		err = c.process.Start()
	}
	if err != nil {
		hangUp()
		return nil, err
	}
	go func() {
		_ = c.process.Wait() // ProcessState tells
		hangUp()
		c.letGo()
		c.lastWords = fmt.Errorf("the bot's process ended (%s):\n%s", c.process.ProcessState, output.cause())
		close(c.exited)
	}()
	select {
	case c.hello = <-greeted:
		return c, nil
	case <-c.exited:
		return nil, c.lastWords
	case <-ctx.Done():
		c.kill()
		return nil, fmt.Errorf("the program did not reach the playground: %w", ctx.Err())
	}
}

func (c *child) attach(intents gateway.Intents) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.detach = c.around.gateway.Listen(intents, func(event string, data []byte) { notify(c.At, "event", packet{Event: event, Data: data}) })
	return nil
}

func (c *child) letGo() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.detach != nil {
		c.detach()
		c.detach = nil
	}
}

func (c *child) world() World { return c.World }

func (c *child) start(ctx context.Context, r startRequest) error {
	err := tell(ctx, c.At, "start", r)
	if !errors.Is(err, errNoLink) {
		return err
	}
	select {
	case <-c.exited:
		return c.lastWords
	case <-ctx.Done():
		c.kill()
		return fmt.Errorf("the bot's start did not end: %w", ctx.Err())
	}
}

func (c *child) stop(ctx context.Context, grace time.Duration) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace+patience)
	defer cancel()
	err := tell(ctx, c.At, "stop", grace)
	if !errors.Is(err, errNoLink) {
		return err
	}
	// It is stuck, or on its way out as Ctrl+C reached it too. Either way it must let go of the database.
	c.await(ctx)
	return nil
}

func (c *child) skip(ctx context.Context, by time.Duration) (uint64, error) {
	return call[uint64](ctx, c.At, "skip", by)
}

func (c *child) changeSettings(ctx context.Context, r settingsRequest) error {
	return tell(ctx, c.At, "settings", r)
}

func (c *child) stored(ctx context.Context, query string) (storedView, error) {
	return call[storedView](ctx, c.At, "stored", query)
}

func (c *child) close() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	c.await(ctx)
}

// await has the process exit, by force once ctx ends.
func (c *child) await(ctx context.Context) {
	_ = c.lifeline.Close() // it may be closed already
	if !received(ctx, c.exited) {
		c.kill()
	}
}

func (c *child) kill() {
	_ = c.process.Process.Kill() // it may have exited
	<-c.exited
}

// tail keeps the end of what a process printed.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1 << 20
	if t.text = append(t.text, p...); len(t.text) > 2*kept {
		t.text = bytes.Clone(t.text[len(t.text)-kept:])
	}
	return len(p), nil
}

var crashBegins = regexp.MustCompile(`(?m)^(panic|fatal error): `)

// cause is the start of a crash's report, or else the last lines.
func (t *tail) cause() string {
	const crashLines, lastLines = 30, 5
	text := strings.TrimSpace(string(t.text))
	if at := crashBegins.FindStringIndex(text); at != nil {
		lines := strings.SplitN(text[at[0]:], "\n", crashLines+1)
		return strings.Join(lines[:min(len(lines), crashLines)], "\n")
	}
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-lastLines):], "\n")
}
