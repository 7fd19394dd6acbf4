package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbcopy"
)

type dbCommand struct {
	Copy copyCommand `cmd:"" help:"Copy the SQLite database in DATABASE_URL to an empty PostgreSQL one. Stop the bot first."`
}

type copyCommand struct {
	Target string `arg:"" name:"postgres-url" help:"The target, as postgres://user@host/name. Its password may be in PGPASSWORD."`
}

func (c copyCommand) Run(ctx context.Context, p *program) error {
	source, err := p.configured()
	if err != nil {
		return err
	}
	target, err := p.configured("DATABASE_URL=" + c.Target)
	if err != nil || !database.IsPostgresURL(target.Env.DatabaseURL) {
		return errors.New("the target must be a PostgreSQL URL, such as postgres://user:password@host:5432/name")
	}
	if database.IsPostgresURL(source.Env.DatabaseURL) {
		return errors.New("DATABASE_URL already names PostgreSQL; set it to the SQLite file to copy from")
	}

	from, err := database.OpenReadOnly(ctx, source.Env.DatabaseURL)
	if err != nil {
		return err
	}
	defer from.Close()
	if _, err := coreState(ctx, from); err != nil {
		return err
	}
	unlock, err := database.LockProcess(source.Env.DatabaseURL)
	if err != nil {
		return fmt.Errorf("buttons made during a copy would be lost: %w", err)
	}
	defer unlock()

	to, err := database.Open(ctx, target.Env.DatabaseURL)
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), "DATABASE_URL", "the target's URL"))
	}
	defer to.Close()
	if err := createTables(ctx, source); err != nil {
		return err
	}
	return copyTables(ctx, from, to, target)
}

// createTables builds the bot, because a plugin may migrate in its constructors, as package jobs does.
func createTables(ctx context.Context, config host.Config) error {
	bot, err := host.Open(ctx, config)
	if err != nil {
		return err
	}
	return bot.Stop(ctx)
}

func copyTables(ctx context.Context, from, to *bun.DB, target host.Config) error {
	var (
		lastLine string
		lastTime time.Time
	)
	prepare := func(ctx context.Context) error { return createTables(ctx, target) }
	counts, err := dbcopy.Copy(ctx, from, to, prepare, func(table string, done, total int64) {
		line := fmt.Sprintf("copying %s: %d of %d rows", table, done, total)
		if total > 0 && line != lastLine && (done == total || time.Since(lastTime) >= time.Second) {
			fmt.Fprintln(os.Stderr, line)
			lastLine, lastTime = line, time.Now()
		}
	})
	if err != nil {
		return err
	}
	table, rows := newTable(), int64(0)
	fmt.Fprintln(table, "TABLE\tROWS")
	for _, count := range counts {
		fmt.Fprintf(table, "%s\t%d\n", count.Table, count.Rows)
		rows += count.Rows
	}
	fmt.Fprintf(table, "\nCopied and verified %d rows in %d tables. Now set DATABASE_URL to the target, and start the bot.\n", rows, len(counts))
	return table.Flush()
}
