// Package doccheck keeps the manual true: its Go code is cut from files that
// compile, and its links lead somewhere.
package doccheck

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is a parsed Markdown file of the repository.
type page struct {
	repo   fs.FS
	name   string
	source []byte
	root   ast.Node
}

func readPage(repo fs.FS, name string) (page, error) {
	source, err := fs.ReadFile(repo, name)
	if err != nil {
		return page{}, err
	}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	return page{repo: repo, name: name, source: source, root: root}, nil
}

func (p page) each(visit func(ast.Node)) {
	var descend func(ast.Node)
	descend = func(node ast.Node) {
		visit(node)
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			descend(child)
		}
	}
	descend(p.root)
}

// Check returns the faults of one Markdown file in repo.
//
// Each Go block must follow a comment <!-- from: path/from/the/root.go --> and be
// an excerpt of that file. Indentation may differ, and a line holding only
// "// ..." stands for skipped lines. Each relative link must lead to a file, and
// to a heading if it names one.
func Check(repo fs.FS, name string) error {
	p, err := readPage(repo, name)
	if err != nil {
		return err
	}
	var errs []error
	p.each(func(node ast.Node) {
		var err error
		switch n := node.(type) {
		case *ast.FencedCodeBlock:
			if language := strings.ToLower(string(n.Language(p.source))); language == "go" || language == "golang" {
				err = p.checkExcerpt(n)
			}
		case *ast.Link:
			err = p.checkLink(string(n.Destination))
		case *ast.Image:
			err = p.checkLink(string(n.Destination))
		}
		if err != nil {
			line := 1 + bytes.Count(p.source[:max(node.Pos(), 0)], []byte("\n"))
			errs = append(errs, fmt.Errorf("%s:%d: %w", name, line, err))
		}
	})
	return errors.Join(errs...)
}
