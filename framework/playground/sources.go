package playground

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// sources is what this program was built from, and how.
type sources struct {
	main  string
	flags []string
	// scratch takes the go command's temporary files, which it leaves behind when it is killed.
	scratch string
	// paths are the files and folders to watch.
	paths []string
}

// edition tells one saved state of a file from the next.
type edition struct {
	size     int64
	modified time.Time
}

func findSources(ctx context.Context, scratch string) (*sources, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("this program was not built from a Go module")
	}
	// Leaving out what only debuggers read makes linking quicker. A later -ldflags overrides it.
	s := &sources{main: info.Path, scratch: scratch, flags: []string{"-buildvcs=false", "-ldflags=-s -w"}}
	if s.main == "command-line-arguments" { // go run main.go
		s.main = folderOfMain()
	}
	for _, setting := range info.Settings {
		if slices.Contains([]string{"-tags", "-race", "-trimpath", "-gcflags", "-ldflags"}, setting.Key) {
			s.flags = append(s.flags, setting.Key+"="+setting.Value)
		}
	}
	return s, s.list(ctx)
}

func folderOfMain() string {
	callers := make([]uintptr, 100)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "main.main" {
			if folder, err := filepath.Abs(filepath.Dir(frame.File)); err == nil {
				return folder
			}
		}
	}
	return "."
}

// run runs the go command on the main package. Its error is what that printed.
func (s *sources) run(ctx context.Context, args ...string) ([]byte, error) {
	var complaints strings.Builder
	command := exec.CommandContext(ctx, "go", slices.Concat(args, s.flags, []string{s.main})...) //nolint:gosec // the author's own build
	command.Env = append(os.Environ(), "GOTMPDIR="+s.scratch)
	command.Stderr, command.WaitDelay = &complaints, time.Second
	output, err := command.Output()
	if text := strings.TrimSpace(complaints.String()); err != nil && text != "" {
		err = errors.New(text)
	}
	return output, err
}

func (s *sources) build(ctx context.Context, executable string) error {
	_, err := s.run(ctx, "build", "-o", executable)
	return err
}

// list finds what to watch: all of the bot's own modules, and what it uses of those that a replace puts in a folder.
func (s *sources) list(ctx context.Context) error {
	output, err := s.run(ctx, "list", "-e", "-deps", "-json=Dir,Module,GoFiles,EmbedFiles")
	if err != nil {
		return err
	}
	own, paths := false, []string{"bot.toml", "locales"}
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); {
		var p struct {
			Dir                 string
			GoFiles, EmbedFiles []string
			Module              struct {
				Main    bool
				Dir     string
				Replace *struct{ Version string }
			}
		}
		if err := packages.Decode(&p); err != nil {
			return err
		}
		var files []string
		if p.Module.Main {
			own, files, paths = true, p.EmbedFiles, append(paths, p.Module.Dir)
		} else if p.Module.Replace != nil && p.Module.Replace.Version == "" {
			files = slices.Concat(p.GoFiles, p.EmbedFiles)
		}
		for _, file := range files {
			paths = append(paths, filepath.Join(p.Dir, file))
		}
	}
	if !own {
		return fmt.Errorf("the source of %s is not here; run it from its module", s.main)
	}
	s.paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	return nil
}

var (
	sourceName  = regexp.MustCompile(`\.(go|toml)$|^\d+_.*\.sql$|^go\.(mod|sum|work)$`)
	ignoredName = regexp.MustCompile(`^[._]|_test\.go$|^(testdata|node_modules|vendor)$`)
)

// scan looks at the files. Unlike notifications, that works however an editor saves, and in a container's shared folder.
func (s *sources) scan() map[string]edition {
	found := map[string]edition{}
	for _, root := range s.paths {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case path != root && ignoredName.MatchString(entry.Name()):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case !entry.IsDir() && (path == root || sourceName.MatchString(entry.Name())):
				if info, err := os.Stat(path); err == nil {
					found[path] = edition{info.Size(), info.ModTime()}
				}
			}
			return nil //nolint:nilerr // what cannot be read is left out
		})
	}
	return found
}
