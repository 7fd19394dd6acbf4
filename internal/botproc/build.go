package botproc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var (
	binaries string   // the folder, while Main runs
	builds   sync.Map // of func() (string, error), by package
)

// Main is the TestMain of a package that uses this one. It removes the binaries afterwards.
func Main(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "botproc"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(binaries)
	os.Exit(code)
}

// build returns the binary of a main package, which it compiles on first use.
func build(tb testing.TB, pkg string) string {
	tb.Helper()
	if binaries == "" {
		tb.Fatal("call botproc.Main from TestMain")
	}
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		dir, err := os.MkdirTemp(binaries, "") //nolint:usetesting // the binary outlives this test
		if err != nil {
			return "", err
		}
		path := filepath.Join(dir, "bot.exe") // Windows needs the ending, and the others do not mind it
		// Without DWARF the link is much quicker, and stack traces are the same.
		compile := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", path, pkg)
		if output, err := compile.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return path, nil
	}))
	path, err := once.(func() (string, error))()
	if err != nil {
		tb.Fatal(err)
	}
	return path
}
