package playground

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// goodFiles is a copy of the bot.toml and locales/ with which the bot last started. It can then start again although they have been broken since.
type goodFiles struct {
	from fs.FS
	dir  string
}

func (g *goodFiles) remember() error {
	if err := errors.Join(os.RemoveAll(g.dir), os.MkdirAll(filepath.Join(g.dir, "locales"), 0o700)); err != nil || g.from == nil {
		return err
	}
	names, err := fs.Glob(g.from, "locales/*")
	for _, name := range append(names, "bot.toml") {
		if text, unreadable := fs.ReadFile(g.from, name); unreadable == nil { // the bot started, so it did not need one that is
			err = errors.Join(err, os.WriteFile(filepath.Join(g.dir, name), text, 0o600))
		}
	}
	return err
}
