//go:build race

package shards_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestMain has the race detector overlook the races that disgo has with itself.
// The detector reads its options only at start-up, hence the second process.
func TestMain(m *testing.M) {
	const option = "suppressions=testdata/race.supp"
	options := os.Getenv("GORACE")
	if strings.Contains(options, option) {
		os.Exit(m.Run())
	}
	tests := exec.CommandContext(context.Background(), os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), "GORACE="+options+" "+option)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	err := tests.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(tests.ProcessState.ExitCode())
}
