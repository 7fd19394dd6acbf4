package playground

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

const (
	scanInterval = 100 * time.Millisecond
	// swapGrace is all that the old bot's handlers get, since the author is waiting.
	swapGrace = 200 * time.Millisecond
)

// rebuilder builds the bot whenever its source is saved, and swaps the result in.
type rebuilder struct {
	bot     *bot
	sources *sources
	out     io.Writer
	// built is where builds go, and newest the executable to run: that, or at first this process's own.
	built  string
	newest atomic.Pointer[string]
	// seen is the source as of the last build. Nil asks for one.
	seen   map[string]edition
	status atomic.Pointer[buildStatus]
}

// buildStatus is what the page shows of the builds.
type buildStatus struct {
	Building bool `json:"building"`
	// Error is the compiler's.
	Error string `json:"error,omitempty"`
	// Swaps counts the builds that were swapped in, and Took is the time from the last one's save.
	Swaps int          `json:"swaps"`
	Took  milliseconds `json:"ms"`
}

func newRebuilder(ctx context.Context, b *bot, scratch string, out io.Writer) (*rebuilder, error) {
	own, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r := &rebuilder{bot: b, out: out, built: filepath.Join(scratch, "build", filepath.Base(own))}
	if r.sources, err = findSources(ctx, scratch); err != nil {
		return nil, fmt.Errorf("cannot watch: %w", err)
	}
	r.newest.Store(&own)
	r.status.Store(&buildStatus{})
	r.seen = r.sources.scan()
	info, err := os.Stat(own)
	for path, file := range r.seen {
		if err != nil || filepath.Ext(path) != ".toml" && file.modified.After(info.ModTime()) {
			r.seen = nil // this executable may be out of date
		}
	}
	return r, nil
}

func (r *rebuilder) launch(ctx context.Context) (program, error) {
	ctx, cancel := context.WithTimeout(ctx, 6*patience)
	defer cancel()
	c, err := launch(ctx, *r.newest.Load(), r.bot.surroundings())
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (r *rebuilder) watch(ctx context.Context) {
	for received(ctx, time.After(scanInterval)) {
		if now := r.sources.scan(); !maps.Equal(now, r.seen) {
			r.seen = now
			r.rebuild(ctx)
		}
	}
}

func (r *rebuilder) rebuild(ctx context.Context) {
	began, status := time.Now(), *r.status.Load()
	status.Building = true
	r.show(status)
	err := r.sources.build(ctx, r.built)
	if ctx.Err() != nil || !maps.Equal(r.sources.scan(), r.seen) {
		r.seen = nil // it was saved again, and may have been built half written
		return
	}
	status.Building, status.Error = false, ""
	if err != nil {
		status.Error = withoutHeadings(err.Error())
		r.show(status)
		r.say("The bot does not build:\n%s", status.Error)
		return
	}
	building := time.Since(began)
	r.newest.Store(&r.built)
	err = r.bot.restart(ctx, swapGrace, nil)
	if failure := r.bot.state.Load().failure; failure != nil {
		r.say("The new build has a problem: %v", failure)
	} else if !errors.Is(err, context.Canceled) {
		status.Swaps, status.Took = status.Swaps+1, inMilliseconds(time.Since(began))
		r.say("Built in %s, and swapped in %s", building.Round(time.Millisecond), (time.Since(began) - building).Round(time.Millisecond))
	}
	r.show(status)
	r.followImports(ctx)
}

// followImports watches the files that the last build has begun to use. They are no reason for another.
func (r *rebuilder) followImports(ctx context.Context) {
	next := *r.sources
	if next.list(ctx) != nil {
		return // the old list serves
	}
	if now := next.scan(); maps.Equal(r.sources.scan(), r.seen) {
		r.seen = now
	}
	r.sources = &next
}

func (r *rebuilder) show(status buildStatus) {
	r.status.Store(&status)
	r.bot.changes.refresh()
}

func (r *rebuilder) say(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

// withoutHeadings drops the compiler's lines that only name a package.
func withoutHeadings(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "# ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
