package doccheck_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/buttonwood-go/buttonwood/e2e/doccheck"
)

func TestManual(t *testing.T) {
	repo := os.DirFS("../..")
	top, _ := fs.Glob(repo, "*.md")
	docs, _ := fs.Glob(repo, "docs/*.md")
	if len(docs) == 0 {
		t.Fatal("found no pages under docs/")
	}
	for _, page := range slices.Concat(top, docs) {
		if err := doccheck.Check(repo, page); err != nil {
			t.Error(err)
		}
	}
}

func TestCheck(t *testing.T) {
	const code = "package a\n\nfunc f() {\n\tone()\n\ttwo()\n\n\tthree()\n}\n"
	block := func(file, body string) string { return "<!-- from: " + file + " -->\n```go\n" + body + "\n```\n" }
	for name, c := range map[string]struct{ page, want string }{
		"excerpt":           {block("a/a.go", "two()\n\nthree()"), ""},
		"gaps":              {block("a/a.go", "func f() {\n  // ...\n  three()\n}\n// ..."), ""},
		"CRLF":              {strings.ReplaceAll(block("a/a.go", "one()\ntwo()"), "\n", "\r\n"), ""},
		"in a list":         {"- item\n\n  <!-- from: a/a.go -->\n  ```go\n  nope()\n  ```\n", `at "nope()"`},
		"other language":    {"```sh\ngo test\n```\n", ""},
		"no source":         {"text\n\n```go\none()\n```\n", "docs/page.md:3: a Go block needs"},
		"source used twice": {block("a/a.go", "one()") + "```go\ntwo()\n```\n", "a Go block needs"},
		"altered":           {block("a/a.go", "one()\ntwo(2)"), `departs from a/a.go at "two(2)"`},
		"silent gap":        {block("a/a.go", "one()\nthree()"), `at "three()"`},
		"out of order":      {block("a/a.go", "three()\n// ...\none()"), `at "one()"`},
		"only a gap":        {block("a/a.go", "// ..."), "no code"},
		"missing file":      {block("a/b.go", "one()"), "a/b.go"},
		"build tag":         {block("a/ignored.go", "one()"), "not compiled"},
		"testdata":          {block("a/testdata/a.go", "one()"), "not compiled"},
		"good links":        {"# Top\n[a](../a/a.go#L3) [b](../a/) [c](#top) [d](other.md#the-bottoml-file) [e](/a) [f](https://example.com/x) `[g](x)`", ""},
		"dead link":         {"one\n\n| a |\n|---|\n| [x](gone.md) |\n", "docs/page.md:5: the link to gone.md"},
		"dead image":        {"![x](shot.png)", "shot.png"},
		"outside the tree":  {"[x](../../a/a.go)", "leads nowhere"},
		"dead heading":      {"[x](other.md#gone)", "no heading #gone"},
	} {
		t.Run(name, func(t *testing.T) {
			err := doccheck.Check(fstest.MapFS{
				"docs/page.md":    {Data: []byte(c.page)},
				"docs/other.md":   {Data: []byte("## The `bot.toml` file\n")},
				"a/a.go":          {Data: []byte(code)},
				"a/testdata/a.go": {Data: []byte(code)},
				"a/ignored.go":    {Data: []byte("//go:build ignore\n\n" + code)},
			}, "docs/page.md")
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
