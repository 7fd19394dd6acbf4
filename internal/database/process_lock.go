package database

import (
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockProcess claims a SQLite file for one bot until unlock is called or the process dies. Open does not look at
// the claim, so command-line tools work beside the bot. On PostgreSQL any number of bots may run, and it does nothing.
func LockProcess(url string) (unlock func(), err error) {
	where, err := locate(url)
	if err != nil {
		return nil, err
	}
	if where.postgres != "" {
		return func() {}, nil
	}
	if err := createPrivately(where.file); err != nil {
		return nil, err
	}
	path, err := filepath.EvalSymlinks(where.file)
	if err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the SQLite database (%w); check that this user may write its folder", err)
	}
	if !locked {
		return nil, fmt.Errorf("another bot is already running on %s; stop it first, or use PostgreSQL to run several", path)
	}
	return func() { _ = lock.Unlock() }, nil
}
