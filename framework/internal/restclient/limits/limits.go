// Package limits checks outgoing messages, modals and autocomplete results
// against Discord's limits, so that a mistake names its field instead of
// costing a request. Text is counted in code points, the most lenient reading
// of "characters", and whatever this package does not know is let through.
package limits

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Error lists all that Discord would refuse in a body.
type Error struct {
	// Problems are sentences that each begin with a field's path.
	Problems []string
}

// Error joins the problems.
func (e *Error) Error() string { return strings.Join(e.Problems, "; and ") }

// maxProblems keeps an error readable when a long list is wrong throughout.
const maxProblems = 10

// checker walks one body. It keeps the path as steps and spells it only for a
// problem, because nearly every body has none.
type checker struct {
	path     []step
	problems []string

	customIDs    []string
	componentIDs []int64
	components   int
	displayed    int // characters in text displays
}

type step struct {
	field string
	index int // negative unless field is a list
}

func (c *checker) enter(field string, index int) { c.path = append(c.path, step{field, index}) }
func (c *checker) leave()                        { c.path = c.path[:len(c.path)-1] }

// fail records a problem with field, or with the current object if field is empty.
func (c *checker) fail(field, format string, args ...any) {
	if len(c.problems) == maxProblems {
		return
	}
	var path []string
	for _, s := range c.path {
		if s.index < 0 {
			path = append(path, s.field)
		} else {
			path = append(path, fmt.Sprintf("%s[%d]", s.field, s.index))
		}
	}
	if field != "" {
		path = append(path, field)
	}
	c.problems = append(c.problems, strings.Join(path, ".")+" "+fmt.Sprintf(format, args...))
}

func (c *checker) result() ([]string, error) {
	if len(c.problems) > 0 {
		return nil, &Error{Problems: c.problems}
	}
	return c.customIDs, nil
}

// text checks an optional text and returns its length.
func (c *checker) text(field, s string, limit int) int {
	n := utf8.RuneCountInString(s)
	if n > limit {
		c.fail(field, "is %s characters; the limit is %s", grouped(n), grouped(limit))
	}
	return n
}

func (c *checker) requiredText(field, s string, limit int) int {
	if s == "" {
		c.fail(field, "is empty; it needs 1 to %s characters", grouped(limit))
	}
	return c.text(field, s, limit)
}

func (c *checker) count(field string, n, least, limit int) {
	items := "items"
	if n == 1 {
		items = "item"
	}
	switch {
	case n > limit:
		c.fail(field, "has %s %s; the limit is %s", grouped(n), items, grouped(limit))
	case n < least:
		c.fail(field, "has %d %s; it needs at least %d", n, items, least)
	}
}

// number checks an optional number.
func (c *checker) number(field string, n *int, least, limit int) {
	if n != nil && (*n < least || *n > limit) {
		c.fail(field, "is %s; it must be %d to %s", grouped(*n), least, grouped(limit))
	}
}

// grouped writes n with thousands separators.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
