package locale

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

// Source is a folder of files named <locale>.toml.
type Source struct {
	// Name stands before a file's name in errors, as a folder would.
	Name string
	// FS may be nil, or a folder that does not exist.
	FS fs.FS
}

// Load reads the sources, of which later ones override earlier ones message by
// message. It reports all mistakes together, each with its file and line.
func Load(sources ...Source) (*Catalog, error) {
	var all []*message
	var errs []error
	for _, source := range sources {
		messages, err := source.read()
		all, errs = append(all, messages...), append(errs, err)
	}
	if err := errors.Join(append(errs, checkAgainstOriginals(all))...); err != nil {
		return nil, err
	}
	return newCatalog(all)
}

func (s Source) read() ([]*message, error) {
	if s.FS == nil {
		return nil, nil
	}
	files, err := fs.ReadDir(s.FS, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing the translations of %s: %w", s.Name, err)
	}
	var all []*message
	var errs []error
	taken := map[string]string{}
	for _, file := range files {
		name, shown := file.Name(), path.Join(s.Name, file.Name())
		stem, rest, isTOML := strings.Cut(strings.ToLower(name), ".toml")
		locale, known := canonical(stem)
		switch {
		case rest == ".txt":
			errs = append(errs, fmt.Errorf("%s: take .txt off the end of the file's name", shown))
		case !isTOML || rest != "" || file.IsDir() || strings.HasPrefix(name, "."):
			// Notes, backups and editors' hidden files.
		case !known:
			errs = append(errs, fmt.Errorf("%s: name the file after one of Discord's locales: %s", shown, strings.Join(locales, ", ")))
		case taken[locale] != "":
			errs = append(errs, fmt.Errorf("%s and %s are both for the locale %s; merge them", taken[locale], shown, locale))
		default:
			taken[locale] = shown
			text, err := textfile.Read(s.FS, name)
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", s.Name, err))
				continue
			}
			messages, err := parseFile(Entry{Source: s.Name, File: name, Locale: locale}, text)
			all, errs = append(all, messages...), append(errs, err)
		}
	}
	return all, errors.Join(errs...)
}

// checkAgainstOriginals compares each message with the first en-US one of its
// key, which shows what the code passes and asks for.
func checkAgainstOriginals(all []*message) error {
	originals := map[string]*message{}
	for _, m := range all {
		if m.Locale == base && originals[m.Key] == nil {
			originals[m.Key] = m
		}
	}
	var errs []error
	for _, m := range all {
		original := originals[m.Key]
		if original == nil {
			if parent := originals[parentKey(m.Key)]; parent != nil && parent.plural && !m.inPlural {
				errs = append(errs, m.Place().Errorf(`%s needs the form "other", and no keys but %s`, parent.Key, strings.Join(pluralForms, ", ")))
			}
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(m.arguments)) {
			if !original.arguments[name] && name != "Count" && !m.inPlural {
				errs = append(errs, m.Place().Errorf("%s uses {{.%s}}, which its original (%s) does not have", m.Key, name, original.Place()))
			}
		}
	}
	return errors.Join(errs...)
}

func newCatalog(all []*message) (*Catalog, error) {
	c := &Catalog{messages: map[string]map[string]*message{}, localizers: map[string]*i18n.Localizer{}}
	// One bundle a locale: the fallbacks are Discord's, not those of go-i18n's matcher.
	bundles := map[string]*i18n.Bundle{}
	for _, m := range all {
		if c.messages[m.Key] == nil {
			c.messages[m.Key] = map[string]*message{}
		}
		c.messages[m.Key][m.Locale] = m
		if !m.inPlural {
			c.entries = append(c.entries, m.Entry)
		}

		tag := language.Make(m.Locale)
		if bundles[m.Locale] == nil {
			bundles[m.Locale] = i18n.NewBundle(tag)
			c.localizers[m.Locale] = i18n.NewLocalizer(bundles[m.Locale])
		}
		f := m.forms
		err := bundles[m.Locale].AddMessages(tag, &i18n.Message{
			ID: m.Key, Zero: f["zero"], One: f["one"], Two: f["two"], Few: f["few"], Many: f["many"], Other: f["other"],
		})
		if err != nil {
			return nil, m.Place().Errorf("%w", err)
		}
	}
	return c, nil
}
