package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Item is a table header, the start of a list or inline table, or a single value.
type Item struct {
	Place
	// Path is the full key. The elements of a list share the list's.
	Path []string
	Kind unstable.Kind
	// InList is set on the elements of a list.
	InList bool
	// Text is the content of a string, or any other single value as written.
	Text string
	// Start and End are the offsets of a string or number in the document, quotes included.
	Start, End int
}

// Key returns the dotted form of Path.
func (i Item) Key() string { return strings.Join(i.Path, ".") }

const backslashHint = `write text that has backslashes in single quotes, as in 'C:\temp'`

// mangledPath matches "C:\temp" after TOML has read its \t as a tab.
var mangledPath = regexp.MustCompile(`^[A-Za-z]:[\t\r\x08\f\x1b]|^[A-Za-z]:\n\w`)

// ParseTOML returns the items of a valid document in order. Errors name the line.
func ParseTOML(file string, text []byte) ([]Item, error) {
	var whole map[string]any // only the decoder finds repeated keys and malformed numbers
	if err := toml.Unmarshal(text, &whole); err != nil {
		return nil, TOMLError(file, err)
	}
	w := walker{text: text, place: Place{File: file, Line: 1}}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			w.value(w.key(table, node), node.Value(), false)
		} else {
			table = w.key(nil, node)
			w.items = append(w.items, Item{Place: w.place, Path: table, Kind: node.Kind})
		}
	}
	for _, item := range w.items {
		if mangledPath.MatchString(item.Text) {
			return nil, item.Errorf("%s looks like a Windows path whose backslashes were read as escapes; %s", item.Key(), backslashHint)
		}
	}
	return w.items, parser.Error()
}

// TOMLError rewords an error of go-toml to name the file and line. It leaves out
// the excerpt of the document, which may hold a secret.
func TOMLError(file string, err error) error {
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	message := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	switch {
	case strings.Contains(message, "UTF-8"):
		message += "; save the file as UTF-8"
	case strings.Contains(message, "U+000D"):
		message += "; save the file with Unix or Windows line endings"
	case strings.Contains(message, "U+00C2"), strings.Contains(message, "U+00E2"): // go-toml names only the first byte
		message = "unexpected character, such as a curly quote or a no-break space from a web page; type the line again"
	case strings.Contains(message, "escape"):
		message += "; " + backslashHint
	}
	line, _ := decodeErr.Position()
	return Place{File: file, Line: line}.Errorf("%s", message)
}

// walker flattens go-toml's syntax tree, counting lines as it goes.
type walker struct {
	text   []byte
	offset int
	place  Place
	items  []Item
}

func (w *walker) advance(to unstable.Range) {
	if offset := int(to.Offset); offset > w.offset {
		w.place.Line += bytes.Count(w.text[w.offset:offset], []byte{'\n'})
		w.offset = offset
	}
}

func (w *walker) key(parent []string, node *unstable.Node) []string {
	path := slices.Clone(parent)
	for parts := node.Key(); parts.Next(); {
		w.advance(parts.Node().Raw)
		path = append(path, string(parts.Node().Data))
	}
	return path
}

func (w *walker) value(path []string, node *unstable.Node, inList bool) {
	w.advance(node.Raw)
	w.items = append(w.items, Item{
		Place: w.place, Path: path, Kind: node.Kind, InList: inList,
		Text:  strings.ReplaceAll(string(node.Data), "\r\n", "\n"),
		Start: int(node.Raw.Offset), End: int(node.Raw.Offset + node.Raw.Length),
	})
	for children := node.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			w.value(w.key(path, child), child.Value(), false)
		} else {
			w.value(path, child, true)
		}
	}
}
