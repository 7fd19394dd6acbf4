package migrations_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// notes would fail, or leave other rows, if any part of it ran twice.
var notes = set("notes",
	"1_create.sql", createNotes+"; INSERT INTO notes VALUES ('one')",
	"2_more.sql", "ALTER TABLE notes ADD COLUMN n INT; INSERT INTO notes VALUES ('two', 2)")

func TestMain(m *testing.M) {
	url := os.Getenv("MIGRATE_URL")
	if url == "" {
		os.Exit(m.Run())
	}
	if err := migrateInChild(url); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// pause tells the parent, and waits for it to close the child's input.
func pause() {
	fmt.Println("paused")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// pauser pauses after a number of statements.
type pauser struct{ left int }

func (*pauser) BeforeQuery(ctx context.Context, _ *bun.QueryEvent) context.Context { return ctx }

func (p *pauser) AfterQuery(context.Context, *bun.QueryEvent) {
	if p.left--; p.left == 0 {
		pause()
	}
}

func migrateInChild(url string) error {
	statements, _ := strconv.Atoi(os.Getenv("PAUSE_AFTER"))
	if statements == 0 {
		pause()
	}
	db, err := database.Open(context.Background(), url)
	if err != nil {
		return err
	}
	return migrations.Apply(context.Background(), db.WithQueryHook(&pauser{statements}), notes)
}

type child struct {
	*exec.Cmd
	resume io.Closer
	paused bool // false if it ran to its end instead
}

func startChild(t *testing.T, url string, pauseAfter int) child {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), "MIGRATE_URL="+url, "PAUSE_AFTER="+strconv.Itoa(pauseAfter), "GORACE=atexit_sleep_ms=0")
	command.Stderr = t.Output()
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	return child{Cmd: command, resume: input, paused: bufio.NewScanner(output).Scan()}
}

func TestKilledAfterEachStatement(t *testing.T) {
	for name, fresh := range map[string]func(testing.TB) string{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		t.Run(name, func(t *testing.T) {
			for statements := 1; ; statements++ {
				url := fresh(t)
				child := startChild(t, url, statements)
				if !child.paused {
					if err := child.Wait(); err != nil || statements < 6 {
						t.Fatalf("ended before statement %d: %v", statements, err)
					}
					return
				}
				_ = child.Process.Kill()
				_ = child.Wait()
				db := dbtest.Open(t, url)
				apply(t, db, notes)
				wantColumn(t, db, "SELECT body FROM notes ORDER BY body", "one", "two")
				_ = db.Close()
			}
		})
	}
}

func TestSimultaneousStartsAllSucceed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		var children []child
		for range 8 {
			children = append(children, startChild(t, url, 0))
		}
		for _, child := range children {
			_ = child.resume.Close()
		}
		for _, child := range children {
			if err := child.Wait(); err != nil {
				t.Error(err)
			}
		}
		wantColumn(t, dbtest.Open(t, url), "SELECT body FROM notes ORDER BY body", "one", "two")
	})
}
