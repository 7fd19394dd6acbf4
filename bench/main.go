// Command bench compares Buttonwood with other frameworks, and prints the tables of docs/performance.md.
// Every bot is a process of its own, on a Discord that listens on loopback. It needs Linux, for /proc.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

type options struct {
	run      *regexp.Regexp
	rounds   int
	duration time.Duration
	inFlight int
	rate     float64
	stored   []int
	guilds   int
	baseline string
	postgres string
}

// bench is one run.
type bench struct {
	options
	dir      string // for databases and working folders
	out, log io.Writer

	built   map[string]string
	results map[string][]figures // by row name and round
	undo    []func() error
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string, log io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(log)
	pattern := flags.String("run", "", "measure the rows whose names match this `regexp`, such as ^chat or wide/select/SQLite.\n"+
		"The tables are chat, listener, silent, http, spoiler, cache, compression, start, large, idle, stored, wide, replicas and guild")
	stored := flags.String("stored", "1000000", "the `numbers` of stored IDs to try, separated by commas")
	flags.IntVar(&o.rounds, "rounds", 3, "measurements of each row; the median is shown")
	flags.DurationVar(&o.duration, "duration", 2*time.Second, "the length of each phase of a measurement")
	flags.IntVar(&o.inFlight, "in-flight", 64, "interactions that are open at once at top load; 8 times as many if Discord is remote")
	flags.Float64Var(&o.rate, "rate", 1000, "arrivals a second in the paced phase, which measures latency")
	flags.IntVar(&o.guilds, "guilds", 25_000, "guilds of the large bot")
	flags.StringVar(&o.baseline, "baseline", "", "the absolute `path` of another build of the sample bot, to measure beside this one")
	flags.StringVar(&o.postgres, "postgres", "", "a PostgreSQL `URL` under which schemas may be made and dropped (default $TEST_DATABASE_URL)")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q; choose rows with -run", flags.Arg(0))
	}
	if o.rounds < 1 || o.duration <= 0 || o.inFlight < 1 || o.rate <= 0 || o.guilds < 10 {
		return o, errors.New("-rounds, -duration, -in-flight and -rate must be above zero, and -guilds at least 10")
	}
	if o.postgres == "" {
		o.postgres = os.Getenv("TEST_DATABASE_URL")
	}
	for text := range strings.SplitSeq(*stored, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < 2 {
			return o, fmt.Errorf("-stored: %q is not a number of at least 2", text)
		}
		o.stored = append(o.stored, n)
	}
	o.run, err = regexp.Compile("(?i)" + *pattern)
	return o, err
}

func run(ctx context.Context, args []string, out, log io.Writer) (err error) {
	b := &bench{out: out, log: log, built: map[string]string{}, results: map[string][]figures{}}
	if b.options, err = parseOptions(args, log); err != nil {
		return err
	}
	// Not the system's folder for temporary files, which may be in memory and would make commits free.
	if err := os.MkdirAll("out", 0o755); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("out", "run-"); err != nil {
		return err
	}
	if b.dir, err = filepath.Abs(b.dir); err != nil {
		return err
	}
	defer func() {
		for _, undo := range b.undo {
			err = errors.Join(err, undo())
		}
		err = errors.Join(err, os.RemoveAll(b.dir))
	}()
	if err := b.describeMachine(ctx); err != nil {
		return err
	}
	seeded := b.seededDatabases()
	for _, t := range []table{
		b.chatTable(), b.listenerTable(), b.silentTable(), b.httpTable(), b.spoilerTable(), b.cacheTable(), b.compressionTable(),
		b.startTable(seeded), b.largeTable(), b.idleTable(), b.storedTable(seeded), b.wideTable(), b.replicaTable(), b.guildTable(),
	} {
		if err := b.fill(ctx, t); err != nil {
			return err
		}
	}
	if len(b.results) == 0 {
		return errors.New("-run matches no row")
	}
	b.printTargets(seeded)
	return nil
}
