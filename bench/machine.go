package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/prometheus/procfs"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// describeMachine prints what the figures depend on.
func (b *bench) describeMachine(ctx context.Context) error {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return fmt.Errorf("the benchmark needs Linux: %w", err)
	}
	cpus, cpuErr := proc.CPUInfo()
	load, loadErr := proc.LoadAvg()
	if err := errors.Join(cpuErr, loadErr); err != nil {
		return err
	}
	fmt.Fprintf(b.out, "%d cores of %s, load average %.1f at the start, %s. Medians of %d rounds.\n",
		runtime.NumCPU(), cpus[0].ModelName, load.Load1, runtime.Version(), b.rounds)
	if b.postgres == "" {
		fmt.Fprintln(b.out, "PostgreSQL is left out: give -postgres or TEST_DATABASE_URL.")
		return nil
	}
	db, err := database.Open(ctx, b.postgres)
	if err != nil {
		return err
	}
	defer db.Close()
	var version, fsync, synchronous, buffers string
	err = db.QueryRowContext(ctx, `SELECT split_part(current_setting('server_version'), ' ', 1), current_setting('fsync'),
		current_setting('synchronous_commit'), current_setting('shared_buffers')`).Scan(&version, &fsync, &synchronous, &buffers)
	if err == nil {
		fmt.Fprintf(b.out, "PostgreSQL %s with fsync %s, synchronous_commit %s and %s of shared buffers.\n", version, fsync, synchronous, buffers)
	}
	return err
}
