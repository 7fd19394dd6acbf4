package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// lockSetup has the server end the session of a frozen or vanished process, a second after its lease.
// Records need not wait for the disk: a crash of the server ends every lease, too.
//
// steps takes the steps, the channel, this process and this session's term. A record of this process is renewed, and any other
// reported. An orphan that cannot lock yet writes a new term each time, so that whoever is waiting it out sees that it lives.
var lockSetup = fmt.Sprintf(`SET idle_session_timeout = %d; SET synchronous_commit = off; SET default_transaction_isolation = 'read committed';
	SET jit = off; SET enable_seqscan = off;
	PREPARE erase (json) AS
	DELETE FROM cluster_leaders l USING json_to_recordset($1) AS s (record text, erase text)
	WHERE l.name = s.record AND starts_with(l.term, s.erase);
	PREPARE steps (json, text, text, text) AS
	WITH done AS MATERIALIZED (
		SELECT *, CASE WHEN step = 'forget' THEN false ELSE cluster_lock_step(step, key, $2, $3) END AS holds
		FROM ROWS FROM (json_to_recordset($1) AS (step text, key bigint, record text, orphan bool, announce bool)) WITH ORDINALITY
	), recorded AS (
		INSERT INTO cluster_leaders AS l (name, term)
		SELECT record, CASE WHEN holds THEN $4 ELSE $4 || clock_timestamp() END FROM done WHERE step <> 'rivals' AND (holds OR orphan)
		ON CONFLICT (name) DO UPDATE SET term = CASE WHEN starts_with(l.term, $3) THEN excluded.term ELSE l.term END
		RETURNING name, term
	)
	SELECT holds, CASE WHEN NOT starts_with(term, $3) THEN term END, CASE WHEN announce AND NOT holds THEN pg_notify($2, $3 || ' ' || key) END
	FROM done LEFT JOIN recorded ON name = record ORDER BY ordinality`, (lease + time.Second).Milliseconds())

// step is a call of the SQL function cluster_lock_step, and what goes with it.
type step struct {
	Name   string `json:"step"`
	Key    int64  `json:"key"`
	Record string `json:"record"`
	// Erase first deletes the record, if its term begins so.
	Erase  string `json:"erase,omitempty"`
	Orphan bool   `json:"orphan,omitempty"`
	// Announce tells the holder that its rivals have changed.
	Announce bool `json:"announce,omitempty"`

	claim *claim
}

func (s step) leaves() bool { return s.Name == "release" || s.Name == "withdraw" || s.Name == "forget" }

// outcome is how a step ended.
type outcome struct {
	holds       bool
	predecessor string
}

// lockConn is a session's connection. It is made when first needed.
type lockConn struct {
	peers *peers
	// notified, if set, makes the connection listen.
	notified func(payload string)

	conn     *pgconn.PgConn
	term     string
	leaseEnd time.Time
}

func (l *lockConn) connected() bool { return l.conn != nil }

func (l *lockConn) connect(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	setup := lockSetup
	if l.notified != nil {
		setup += "; LISTEN " + l.peers.channel
	}
	if l.conn, err = l.peers.direct.Connect(ctx, setup, l.notified); err != nil {
		return err
	}
	l.term, l.leaseEnd = l.peers.sender+" "+rand.Text(), time.Now().Add(lease)
	if l.notified != nil {
		l.notified("")
	}
	return nil
}

func (l *lockConn) close() {
	if l.connected() {
		database.HangUp(l.conn)
		l.conn = nil
	}
}

// exchange performs steps, of which there may be none, and renews the lease.
// It fails no later than the lease ends, and the connection must then be closed.
func (l *lockConn) exchange(steps []step) (outcomes []outcome, err error) {
	ctx, cancel := context.WithDeadline(context.Background(), l.leaseEnd)
	defer cancel()
	sent := time.Now()
	pipeline := l.conn.StartPipeline(ctx)
	l.send(pipeline, steps)
	rows, err := lastRows(pipeline)
	if err = errors.Join(err, pipeline.Close()); err != nil {
		return nil, err
	}
	l.leaseEnd = sent.Add(lease)
	for _, row := range rows {
		outcomes = append(outcomes, outcome{holds: string(row[0]) == "t", predecessor: string(row[1])})
	}
	return outcomes, nil
}

func (l *lockConn) send(pipeline *pgconn.Pipeline, steps []step) {
	if len(steps) == 0 {
		return
	}
	list, _ := json.Marshal(steps) // of strings and numbers
	if slices.ContainsFunc(steps, func(s step) bool { return s.Erase != "" }) {
		// In a transaction of its own, so that a record is gone before its lock is free.
		pipeline.SendQueryPrepared("erase", [][]byte{list}, nil, nil)
		pipeline.SendPipelineSync()
	}
	pipeline.SendQueryPrepared("steps", [][]byte{list, []byte(l.peers.channel), []byte(l.peers.sender), []byte(l.term)}, nil, nil)
}

// lastRows completes a pipeline, and returns the rows of its last statement.
func lastRows(pipeline *pgconn.Pipeline) (rows [][][]byte, err error) {
	for err = pipeline.Sync(); err == nil; {
		var next any
		if next, err = pipeline.GetResults(); next == nil {
			break
		}
		if reader, ok := next.(*pgconn.ResultReader); ok && err == nil {
			result := reader.Read()
			rows, err = result.Rows, result.Err
		}
	}
	return rows, err
}

// listen returns when ctx ends or a notification has come, or with an error as soon as the connection ends.
func (l *lockConn) listen(ctx context.Context) error {
	if !l.connected() {
		<-ctx.Done()
		return nil
	}
	if err := l.conn.WaitForNotification(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
