package doccheck

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
)

func (p page) checkLink(destination string) error {
	link, err := url.Parse(destination)
	if err != nil || link.Scheme != "" || link.Host != "" {
		return err
	}
	target := p.name
	if strings.HasPrefix(link.Path, "/") {
		target = path.Join(".", link.Path)
	} else if link.Path != "" {
		target = path.Join(path.Dir(p.name), link.Path)
	}
	if _, err := fs.Stat(p.repo, target); err != nil {
		return fmt.Errorf("the link to %s leads nowhere", destination)
	}
	if link.Fragment == "" || path.Ext(target) != ".md" {
		return nil
	}
	other, err := readPage(p.repo, target)
	if err == nil && !other.anchors()[link.Fragment] {
		err = fmt.Errorf("%s has no heading #%s", target, link.Fragment)
	}
	return err
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// anchors returns the names that GitHub gives to the page's headings.
func (p page) anchors() map[string]bool {
	anchors := map[string]bool{}
	p.each(func(node ast.Node) {
		if heading, ok := node.(*ast.Heading); ok {
			title := strings.ToLower(string(heading.Lines().Value(p.source)))
			stem := strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
			anchor := stem
			for n := 1; anchors[anchor]; n++ {
				anchor = stem + "-" + strconv.Itoa(n)
			}
			anchors[anchor] = true
		}
	})
	return anchors
}
