package framework_test

import (
	"context"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type loans struct {
	db     *bun.DB
	clock  framework.Clock
	worker *framework.Worker[snowflake.ID]
}

func newLoans(db *bun.DB, clock framework.Clock, background *framework.Background) *loans {
	l := &loans{db: db, clock: clock}
	l.worker = framework.NewWorker(background, framework.Work[snowflake.ID]{
		Name: "loans.recall", LeaderOnly: true, Due: l.overdue, Run: l.recall,
	})
	return l
}

func (l *loans) lend(ctx context.Context, user snowflake.ID, length time.Duration) error {
	due := l.clock.Now().Add(length)
	_, err := l.db.ExecContext(ctx, "INSERT INTO loans VALUES (?, ?)", user, due.UnixMilli())
	l.worker.WakeAt(due)
	return err
}

func (l *loans) overdue(ctx context.Context, now time.Time) (users []snowflake.ID, next time.Time, err error) {
	var coming []int64
	err = l.db.NewRaw("SELECT user_id FROM loans WHERE due <= ?", now.UnixMilli()).Scan(ctx, &users)
	if err == nil {
		err = l.db.NewRaw("SELECT due FROM loans WHERE due > ? ORDER BY due LIMIT 1", now.UnixMilli()).Scan(ctx, &coming)
	}
	if len(coming) > 0 {
		next = time.UnixMilli(coming[0])
	}
	return users, next, err
}

func (l *loans) recall(ctx context.Context, user snowflake.ID) error {
	var recalled []snowflake.ID
	err := l.db.NewRaw("DELETE FROM loans WHERE user_id = ? AND due <= ? RETURNING user_id", user, l.clock.Now().UnixMilli()).Scan(ctx, &recalled)
	if len(recalled) > 0 {
		fmt.Println("recalled from user", user)
	}
	return err
}

func ExampleNewWorker() {
	t := bottest.NewExample()
	defer t.End()
	var l *loans
	b := bottest.Config{Options: fx.Populate(&l)}.New(t, framework.Plugin{
		Name: "loans", Services: []any{newLoans},
		Migrations: fstest.MapFS{"0001_loans.sql": {Data: []byte("CREATE TABLE loans (user_id BIGINT PRIMARY KEY, due BIGINT NOT NULL)")}},
	})

	_ = l.lend(context.Background(), 1, 2*time.Hour)
	_ = l.lend(context.Background(), 2, time.Hour)
	b.Skip(24 * time.Hour)
	// Output:
	// recalled from user 2
	// recalled from user 1
}
