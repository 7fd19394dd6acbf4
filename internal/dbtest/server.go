package dbtest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// signalAll is a shell function that signals the postmaster in $DATA and then its children,
// each of which leads a process group of its own.
const signalAll = `signal_all() {
	pid=$(head -n 1 "$DATA/postmaster.pid") && kill -s "$1" "$pid" || return
	for child in $(cat "/proc/$pid/task/$pid/children" 2>/dev/null || pgrep -P "$pid"); do
		kill -s "$1" "$child" 2>/dev/null || true
	done
}
`

// janitorScript waits for its input to close, which also happens when the test process is killed.
const janitorScript = `read -r _
signal_all CONT
"$BIN/pg_ctl" stop -D "$DATA" -m immediate
rm -rf "$DATA"`

// server is a throwaway PostgreSQL cluster.
type server struct {
	bin, data string
	port      int
	janitor   *exec.Cmd
	lifeline  io.Closer
}

func findBinaries() (string, error) {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		candidates = append(candidates, onPath)
	}
	if len(candidates) == 0 || runtime.GOOS == "windows" {
		return "", errNotInstalled
	}
	initdb, err := filepath.EvalSymlinks(candidates[len(candidates)-1])
	return filepath.Dir(initdb), err
}

func newServer() (_ *server, err error) {
	s := &server{}
	if s.bin, err = findBinaries(); err != nil {
		return nil, err
	}
	// Not under TMPDIR, which the server's user may be unable to enter.
	if s.data, err = os.MkdirTemp("/tmp", "buttonwood-postgres-"); err != nil {
		return nil, err
	}
	if err := errors.Join(giveToServerUser(s.data), s.hireJanitor()); err != nil {
		return nil, errors.Join(err, os.Remove(s.data))
	}
	err = s.run(`"$BIN/initdb" -D "$DATA" -U postgres -A trust -E UTF8 --no-locale --no-sync`)
	if err == nil {
		err = s.startOnFreePort()
	}
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *server) hireJanitor() (err error) {
	s.janitor = s.shell(janitorScript)
	if s.lifeline, err = s.janitor.StdinPipe(); err != nil {
		return err
	}
	return s.janitor.Start()
}

func (s *server) startOnFreePort() (err error) {
	if s.port, err = freePort(); err != nil {
		return err
	}
	return s.start()
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *server) url() string { return urlAt(s.port) }

func urlAt(port int) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", port)
}

// start leaves fsync off: what the server wrote survives its crash, and the machine's is not tested.
func (s *server) start() error {
	return s.run(fmt.Sprintf(`"$BIN/pg_ctl" start -w -D "$DATA" -l "$DATA/log" `+
		`-o "-p %d -h 127.0.0.1 -k $DATA -c fsync=off -c shared_buffers=32MB -c max_connections=300" `+
		`|| { cat "$DATA/log"; exit 1; }`, s.port))
}

func (s *server) stop() error {
	return s.run(`signal_all CONT && "$BIN/pg_ctl" stop -w -D "$DATA" -m immediate`)
}

func (s *server) signal(name string) error { return s.run("signal_all " + name) }

func (s *server) remove() {
	_ = s.lifeline.Close()
	_ = s.janitor.Wait()
}

func (s *server) run(script string) error {
	if output, err := s.shell(script).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, output)
	}
	return nil
}

func (s *server) shell(script string) *exec.Cmd {
	command := exec.Command("sh", "-c", signalAll+script)
	command.Dir = "/"
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "BIN=" + s.bin, "DATA=" + s.data}
	detachAsServerUser(command)
	return command
}
