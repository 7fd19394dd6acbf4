package doccheck

import (
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

const gap = "// ..."

var (
	fromComment = regexp.MustCompile(`<!--\s*from:\s*(\S+)\s*-->`)
	// ignoredFolder matches what ./... leaves out.
	ignoredFolder = regexp.MustCompile(`(^|/)(testdata|[._][^/]*)/`)
)

func (p page) checkExcerpt(block *ast.FencedCodeBlock) error {
	var from [][]byte
	if comment, ok := block.PreviousSibling().(*ast.HTMLBlock); ok {
		from = fromComment.FindSubmatch(comment.Lines().Value(p.source))
	}
	if from == nil {
		return errors.New("a Go block needs a line <!-- from: path/to/file.go --> before it")
	}
	file := string(from[1])
	source, err := fs.ReadFile(p.repo, file)
	if err != nil {
		return err
	}
	if !compiled(p.repo, file) {
		return fmt.Errorf("%s is not compiled by go test ./...", file)
	}

	rest, excerpt := trimmedLines(source), trimmedLines(block.Lines().Value(p.source))
	if !slices.ContainsFunc(excerpt, func(line string) bool { return line != gap }) {
		return errors.New("the Go block holds no code")
	}
	for len(excerpt) > 0 {
		end := slices.Index(excerpt, gap)
		if end < 0 {
			end = len(excerpt)
		}
		at, matched := find(rest, excerpt[:end])
		if matched < end {
			return fmt.Errorf("the Go block departs from %s at %q", file, excerpt[matched])
		}
		rest, excerpt = rest[at+end:], excerpt[min(end+1, len(excerpt)):]
	}
	return nil
}

func compiled(repo fs.FS, file string) bool {
	context := build.Default
	context.JoinPath = path.Join
	context.OpenFile = func(name string) (io.ReadCloser, error) { return repo.Open(name) }
	match, err := context.MatchFile(path.Split(file))
	return err == nil && match && path.Ext(file) == ".go" && !ignoredFolder.MatchString(file)
}

// trimmedLines drops indentation and blank lines.
func trimmedLines(text []byte) []string {
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// find returns the first place in lines where the most of run matches, and how much does.
func find(lines, run []string) (at, matched int) {
	for start := range lines {
		n := 0
		for n < len(run) && start+n < len(lines) && lines[start+n] == run[n] {
			n++
		}
		if n > matched {
			at, matched = start, n
		}
	}
	return at, matched
}
