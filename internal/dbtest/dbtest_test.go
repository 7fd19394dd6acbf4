package dbtest_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestDatabasesAreSeparate(t *testing.T) {
	for range 2 {
		dbtest.Each(t, func(t *testing.T, url string) {
			t.Parallel()
			if _, err := dbtest.Open(t, url).ExecContext(t.Context(), "CREATE TABLE notes (n INT)"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAKilledTestLeavesNoServer(t *testing.T) {
	if os.Getenv("DBTEST_CHILD") != "" {
		db := dbtest.Open(t, dbtest.Postgres(t))
		var folder string
		if err := db.QueryRowContext(t.Context(), "SHOW data_directory").Scan(&folder); err != nil {
			t.Fatal(err)
		}
		fmt.Println(folder)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	if runtime.GOOS == "windows" {
		t.Skip("throwaway servers need a Unix shell")
	}
	// The child's descriptor 3 passes to the server and its janitor, so the pipe ends only when all are gone.
	gone, inherited, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "DBTEST_CHILD=1", "TEST_DATABASE_URL=")
	child.ExtraFiles = []*os.File{inherited}
	_, _ = child.StdinPipe()
	output, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	_ = inherited.Close()
	var said string
	lines := bufio.NewScanner(output)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "/") {
		said += lines.Text() + "\n"
	}
	folder := lines.Text()
	_ = child.Process.Kill()
	_ = child.Wait()
	if strings.Contains(said, "--- SKIP") {
		t.Skip(said)
	}
	_, _ = io.Copy(io.Discard, gone)
	if _, err := os.Stat(folder); folder == "" || err == nil {
		t.Errorf("the server in %q was not removed\n%s", folder, said)
	}
}
