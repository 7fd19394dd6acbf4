package locale

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

var pluralForms = []string{"zero", "one", "two", "few", "many", "other"}

type message struct {
	Entry
	forms     map[string]string // by plural form; a plain message has only "other"
	arguments map[string]bool
	fixed     bool // plain text, with nothing to fill in or choose
	plural    bool
	// inPlural marks one form of a plural message. It stays reachable under its
	// own key, because a choice may well be called "one" or "other".
	inPlural bool
}

// Place returns the file and line, as errors name them.
func (e Entry) Place() textfile.Place {
	return textfile.Place{File: path.Join(e.Source, e.File), Line: e.Line}
}

func parentKey(key string) string { return key[:max(strings.LastIndexByte(key, '.'), 0)] }

// parseFile returns the messages in the text of the file that origin names.
func parseFile(origin Entry, text []byte) ([]*message, error) {
	items, err := textfile.ParseTOML(origin.Place().File, text)
	if err != nil {
		return nil, err
	}
	var messages []*message
	var errs []error
	lines := map[string]int{}
	for _, item := range items {
		key := item.Key()
		switch {
		case item.Kind == unstable.Table || item.Kind == unstable.InlineTable:
		case item.Kind != unstable.String:
			return nil, item.Errorf("%s must be text in quotes", key)
		case lines[key] != 0: // "a.b" and a.b differ in TOML
			errs = append(errs, item.Errorf("%s is also on line %d", key, lines[key]))
		case strings.TrimSpace(item.Text) == "": // not translated yet
		default:
			lines[key] = item.Line
			origin.Line, origin.Key = item.Line, key
			m := &message{
				Entry: origin, forms: map[string]string{"other": item.Text},
				arguments: map[string]bool{}, fixed: !strings.Contains(item.Text, "{{"),
			}
			if !m.fixed {
				if m.arguments, err = templateArguments(item.Text); err != nil {
					errs = append(errs, item.Errorf("%s: %w", key, err))
				}
			}
			messages = append(messages, m)
		}
	}
	messages, err = withPlurals(messages)
	return messages, errors.Join(append(errs, err)...)
}

// withPlurals adds a message for each table that holds plural forms and nothing else.
func withPlurals(leaves []*message) ([]*message, error) {
	tables := map[string][]*message{}
	for _, m := range leaves {
		tables[parentKey(m.Key)] = append(tables[parentKey(m.Key)], m)
	}
	var all []*message
	var errs []error
	for _, m := range leaves {
		all = append(all, m)
		key := parentKey(m.Key)
		table := tables[key]
		if key == "" || table[0] != m {
			continue
		}
		joined := &message{Entry: m.Entry, plural: true, forms: map[string]string{}, arguments: map[string]bool{}}
		joined.Key = key
		for _, leaf := range table {
			form := leaf.Key[len(key)+1:]
			joined.plural = joined.plural && slices.Contains(pluralForms, form)
			joined.forms[form] = leaf.forms["other"]
			maps.Copy(joined.arguments, leaf.arguments)
		}
		hasOther := joined.forms["other"] != ""
		if !joined.plural || !hasOther && !joined.arguments["Count"] {
			continue
		}
		for _, leaf := range table {
			leaf.inPlural = true
		}
		if hasOther {
			all = append(all, joined)
		} else {
			errs = append(errs, m.Place().Errorf(`%s needs the form "other"`, key))
		}
	}
	return all, errors.Join(errs...)
}
