package emulator_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

var update = flag.Bool("update", false, "rewrite the coverage table in docs/emulator.md")

// exercised holds the routes that a test has seen succeed, and the events that one has heard.
var exercised sync.Map

// TestMain keeps the table honest: after a whole run, all that it counts must have been exercised,
// and every event that was heard must be counted.
func TestMain(m *testing.M) {
	status := m.Run()
	for _, filter := range []string{"test.run", "test.skip", "test.list", "test.fuzz", "test.bench"} {
		if status != 0 || flag.Lookup(filter).Value.String() != "" {
			os.Exit(status)
		}
	}
	for _, name := range slices.Concat(emulator.Routes(), emulator.Events()) {
		if _, ok := exercised.LoadAndDelete(name); !ok {
			fmt.Println("FAIL: no test exercises", name)
			status = 1
		}
	}
	for name := range exercised.Range {
		fmt.Println("FAIL: no area declares", name)
		status = 1
	}
	os.Exit(status)
}

func TestTheCoverageTableIsCurrent(t *testing.T) {
	const page = "../../docs/emulator.md"
	text := string(must(os.ReadFile(page)))
	current := regexp.MustCompile(`(?s)\| Area \| Routes \|.*?\n\n`).ReplaceAllLiteralString(text, emulator.CoverageTable()+"\n")
	switch {
	case *update:
		if err := os.WriteFile(page, []byte(current), 0o600); err != nil {
			t.Fatal(err)
		}
	case !strings.Contains(text, emulator.CoverageTable()):
		t.Errorf("%s is out of date: run go test ./framework/emulator -run CoverageTable -update", page)
	}
}
