package faults_test

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// survive has a fault strike under load. Users must be told to try again while it lasts, and lose no button.
func (w *world) survive(strike, mend func()) {
	w.Helper()
	const users = 4
	l := w.startLoad(users, 50*time.Millisecond)
	l.await(&l.revealed, 20)
	strike()
	struck := time.Now()
	l.await(&l.refused, users)
	w.Logf("%d users were told to try again within %s", users, time.Since(struck).Round(time.Millisecond))
	mend()
	l.await(&l.revealed, 20)
	w.wantButtonsWorking(l.finish())
}

func TestPostgresOutage(t *testing.T) {
	t.Parallel()
	type outage struct{ begin, end func(*dbtest.Cluster) }
	for name, outage := range map[string]outage{
		"restarted": {(*dbtest.Cluster).Stop, (*dbtest.Cluster).Start},
		"frozen":    {(*dbtest.Cluster).Freeze, (*dbtest.Cluster).Thaw},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := dbtest.NewCluster(t)
			w := newWorld(t, botproc.Sample, server.URL())
			p := w.overGateway()
			session := w.session()
			old := w.ann.spoil().answer()
			w.survive(func() { outage.begin(server) }, func() {
				w.ann.click(old).wantRefusal(tryAgain)
				p.WaitAdmin("/healthz", http.StatusOK, "")
				outage.end(server)
			})
			p.WaitReady()
			if now := w.session(); now != session {
				t.Errorf("the gateway session went from %+v to %+v", session, now)
			}
			p.Stop()
		})
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("prlimit"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs prlimit, from util-linux")
	}
	w := newWorld(t, botproc.Sample, dbtest.SQLite(t))
	p := w.overHTTP()
	limitFiles := func(size string) {
		if output, err := exec.Command("prlimit", "--pid", strconv.Itoa(p.PID()), "--fsize="+size+":").CombinedOutput(); err != nil {
			t.Fatalf("prlimit: %v: %s", err, output)
		}
	}
	old := w.ann.spoil()
	old.answer()
	w.survive(func() { limitFiles("4096") }, func() {
		w.wantButtonsWorking([]spoiler{old}) // reading needs no room
		limitFiles("unlimited")
	})

	limitFiles("4096")
	w.ann.spoil().wantRefusal(tryAgain)
	p.Kill()
	w.overHTTP()
	w.wantButtonsWorking([]spoiler{old})
}

func TestLockedSQLiteFile(t *testing.T) {
	t.Parallel()
	path := dbtest.SQLite(t)
	w := newWorld(t, botproc.Sample, path)
	p := w.overHTTP()
	old := w.ann.spoil()
	old.answer()
	other, err := dbtest.Open(t, path).Conn(t.Context())
	w.check(err)
	defer other.Close()
	execute := func(statement string) {
		_, err := other.ExecContext(t.Context(), statement)
		w.check(err)
	}
	w.survive(func() { execute("BEGIN EXCLUSIVE") }, func() {
		w.wantButtonsWorking([]spoiler{old}) // reading needs no lock
		execute("ROLLBACK")
	})
	p.Stop()
}

func TestCorruptSQLiteFileIsNeverReplaced(t *testing.T) {
	t.Parallel()
	path := dbtest.SQLite(t)
	w := newWorld(t, botproc.Sample, path)
	p := w.overHTTP()
	old := w.ann.spoil()
	message := old.answer()
	p.Stop()

	var root, pageSize int
	db := dbtest.Open(t, path)
	w.check(db.QueryRow("SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'component_ids'").Scan(&root, &pageSize))
	w.check(db.Close())
	backup, err := os.ReadFile(path)
	w.check(err)
	overwritten := func(from, to int) []byte {
		return bytes.Join([][]byte{backup[:from], backup[to:]}, bytes.Repeat([]byte("#"), to-from))
	}

	for name, damaged := range map[string][]byte{
		"header": overwritten(0, 100), "schema": overwritten(100, pageSize), "second half": backup[:len(backup)/2],
	} {
		w.check(os.WriteFile(path, damaged, 0o600))
		result := w.launch().Wait()
		if result.Code == 0 || !strings.Contains(result.Stderr, "restore it from a backup") {
			t.Errorf("without its %s: exit status %d, %q", name, result.Code, result.Stderr)
		}
		if now, _ := os.ReadFile(path); !bytes.Equal(now, damaged) {
			t.Errorf("without its %s: the file was changed", name)
		}
	}

	// Damage further in shows only when it is read.
	damaged := overwritten((root-1)*pageSize, root*pageSize)
	w.check(os.WriteFile(path, damaged, 0o600))
	p = w.overHTTP()
	w.ann.click(message).wantRefusal(ourFault)
	w.ann.spoil().wantRefusal(ourFault)
	p.WaitLog("malformed")
	p.Stop()
	if now, _ := os.ReadFile(path); !bytes.Contains(now, damaged[(root-1)*pageSize:root*pageSize]) {
		t.Error("the damaged table was replaced")
	}

	w.check(os.WriteFile(path, backup, 0o600))
	w.overHTTP()
	w.wantButtonsWorking([]spoiler{old})
}

func TestOnlyAnOutageMeansTryAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	w.overHTTP()
	// These end in io.EOF and io.ErrUnexpectedEOF, as a lost connection does too.
	for _, text := range []string{"...", "[1"} {
		w.ann.run("decode", text).wantRefusal(ourFault)
	}
}
