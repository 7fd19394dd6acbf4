package emulator_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

var update = flag.Bool("update", false, "rewrite the coverage table in docs/emulator.md")

// exercised holds the routes that a test has seen succeed, and the events that one has heard.
var exercised sync.Map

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
