// Package textfile reads the files that people edit by hand, however their editor saved them.
package textfile

import (
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 4 << 20

// Read returns a file's text as UTF-8, obeying and dropping a byte order mark.
func Read(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxSize>>20)
	}
	return text, nil
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// String returns the place as errors name it: "bot.toml line 3".
func (p Place) String() string { return fmt.Sprintf("%s line %d", p.File, p.Line) }

// Errorf returns an error that begins with the place.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}
