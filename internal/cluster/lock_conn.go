package cluster

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// lockSetup has the server end the session of a frozen or vanished process, a second after its lease.
var lockSetup = fmt.Sprintf(`SET idle_session_timeout = %d;
	PREPARE steps (text[], bigint[], text, text) AS
	SELECT cluster_lock_step(step, key, $3, $4) FROM unnest($1, $2) AS steps (step, key)`, (lease + time.Second).Milliseconds())

// lockConn is a session's connection. It is made when first needed.
type lockConn struct {
	peers    *peers
	conn     *pgconn.PgConn
	leaseEnd time.Time
}

func (l *lockConn) connected() bool { return l.conn != nil }

func (l *lockConn) close() {
	if l.connected() {
		database.HangUp(l.conn)
		l.conn = nil
	}
}

// exchange performs steps, renews the lease, and reports for each step whether its lock is now held.
// It fails no later than the lease ends, and the connection must then be closed.
func (l *lockConn) exchange(ctx context.Context, steps []step) (holds []bool, err error) {
	if !l.connected() {
		connecting, cancel := context.WithTimeout(ctx, lease)
		defer cancel()
		if l.conn, err = l.peers.direct.Connect(connecting, lockSetup, nil); err != nil {
			return nil, err
		}
		l.leaseEnd = time.Now().Add(lease)
	}
	names, keys := make([]string, len(steps)), make([]string, len(steps))
	for i, step := range steps {
		names[i], keys[i] = step.name, strconv.FormatInt(step.claim.key, 10)
	}
	ctx, cancel := context.WithDeadline(ctx, l.leaseEnd)
	defer cancel()
	sent := time.Now()
	arguments := [][]byte{array(names), array(keys), []byte(l.peers.channel), []byte(l.peers.sender)}
	result := l.conn.ExecPrepared(ctx, "steps", arguments, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	l.leaseEnd = sent.Add(lease)
	for _, row := range result.Rows {
		holds = append(holds, string(row[0]) == "t")
	}
	return holds, nil
}

func array(elements []string) []byte { return []byte("{" + strings.Join(elements, ",") + "}") }
