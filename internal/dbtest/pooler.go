package dbtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// poolerScript ends PgBouncer when its input closes, which also happens when the test process is killed.
const poolerScript = `"$POOLER" -q "$DATA/$NAME.ini" & read -r _; kill $!; wait`

// Pooler starts PgBouncer before the server, in the mode "session" or "transaction" and with more lines for its settings.
// It returns the URL that leads through it.
func (c *Cluster) Pooler(mode string, settings ...string) string {
	tb := c.tb
	tb.Helper()
	binary, err := exec.LookPath("pgbouncer")
	if err != nil {
		binary, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") == "" {
		tb.Skip("this test needs pgbouncer")
	}
	check(tb, err)
	port, err := freePort()
	check(tb, err)
	name := fmt.Sprint("pooler-", port)
	config := fmt.Sprintf("[databases]\npostgres = host=127.0.0.1 port=%d user=postgres\n"+
		"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\nauth_type = any\npool_mode = %s\n%s\n",
		c.server.port, port, mode, strings.Join(settings, "\n"))
	check(tb, os.WriteFile(filepath.Join(c.server.data, name+".ini"), []byte(config), 0o644)) //nolint:gosec // for the server's user

	command := c.server.shell(poolerScript)
	command.Env = append(command.Env, "POOLER="+binary, "NAME="+name)
	lifeline, err := command.StdinPipe()
	check(tb, err)
	check(tb, command.Start())
	tb.Cleanup(func() {
		_ = lifeline.Close()
		_ = command.Wait()
	})
	check(tb, c.server.run(fmt.Sprintf(`for _ in $(seq 600); do "$BIN/pg_isready" -h 127.0.0.1 -p %d && exit; sleep 0.05; done; exit 1`, port)))
	return urlAt(port)
}
