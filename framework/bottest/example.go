package bottest

import (
	"fmt"
	"os"
	"slices"
)

// Example is the [TB] of an Example function, which has no *testing.T. It prints failures, so they fail the example.
type Example struct {
	cleanups []func()
	failed   bool
}

// NewExample returns an Example. Defer its End.
func NewExample() *Example { return &Example{} }

// End stops the bots and removes their files.
func (e *Example) End() {
	for _, cleanup := range slices.Backward(e.cleanups) {
		cleanup()
	}
}

// Helper does nothing.
func (*Example) Helper() {}

// Cleanup has End call cleanup.
func (e *Example) Cleanup(cleanup func()) { e.cleanups = append(e.cleanups, cleanup) }

// TempDir returns a new folder, which End removes.
func (e *Example) TempDir() string {
	dir, err := os.MkdirTemp("", "bottest")
	if err != nil {
		panic(err)
	}
	e.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Logf prints a line.
func (*Example) Logf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// Errorf prints a failure.
func (e *Example) Errorf(format string, args ...any) {
	e.failed = true
	e.Logf(format, args...)
}

// Fatalf panics.
func (e *Example) Fatalf(format string, args ...any) {
	e.failed = true
	panic(fmt.Sprintf(format, args...))
}

// Failed reports whether there has been a failure.
func (e *Example) Failed() bool { return e.failed }
