package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

const tablesFile = "bot.toml"

// DecodeTables reads bot.toml, which may be absent, over the defaults that tables
// points to, by plugin name. An unknown table or key is an error. A table with a
// Validate() error method is validated, even if the file leaves it out.
//
// On an error nothing is changed, and maps and slices in the defaults never are.
func DecodeTables(files fs.FS, tables map[string]any) error {
	text, err := textfile.Read(files, tablesFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	items, err := textfile.ParseTOML(tablesFile, text)
	if err != nil {
		return err
	}

	// The document is decoded into one struct with a field for each table.
	names := slices.Sorted(maps.Keys(tables))
	fields := make([]reflect.StructField, len(names))
	for i, name := range names {
		table := reflect.ValueOf(tables[name])
		if table.Kind() != reflect.Pointer || table.IsNil() {
			return fmt.Errorf("the settings of %s must be a pointer to its defaults, not %T", name, tables[name])
		}
		tag := reflect.StructTag("toml:" + strconv.Quote(name))
		fields[i] = reflect.StructField{Name: "Table" + strconv.Itoa(i), Type: table.Type().Elem(), Tag: tag}
	}
	document := reflect.New(reflect.StructOf(fields)).Elem()
	for i, name := range names {
		document.Field(i).Set(deepCopy(reflect.ValueOf(tables[name]).Elem()))
	}

	if text, err = conform(text, items, document.Type()); err != nil {
		return err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(document.Addr().Interface()); err != nil {
		return textfile.TOMLError(tablesFile, err)
	}
	var errs []error
	for i, name := range names {
		errs = append(errs, validate(name, document.Field(i), reflect.ValueOf(tables[name]).Elem(), items))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for i, name := range names {
		reflect.ValueOf(tables[name]).Elem().Set(document.Field(i))
	}
	return nil
}

func validate(name string, table, defaults reflect.Value, items []textfile.Item) error {
	v, ok := reflect.TypeAssert[validator](table.Addr())
	if !ok {
		return nil
	}
	err := v.Validate()
	if err == nil {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(items), func(item textfile.Item) bool { return !strings.EqualFold(item.Path[0], name) })
	if len(own) == 0 {
		return fmt.Errorf("%s needs a [%s] table: %w", tablesFile, name, err)
	}
	return blame(own, table, defaults, err).Errorf("[%s]: %w", name, err)
}

// conform checks each item against the field it is for, and rewrites durations
// and IDs as the integers that go-toml can decode. Every line keeps its number.
func conform(text []byte, items []textfile.Item, document reflect.Type) ([]byte, error) {
	var out []byte
	var errs []error
	copied, unknown := 0, map[string]bool{}
	for _, item := range items {
		t, depth := typeAt(document, item.Path)
		if depth < len(item.Path) {
			if key := strings.Join(item.Path[:depth+1], "."); !unknown[key] {
				unknown[key] = true
				errs = append(errs, item.Errorf("%s", unknownKey(key, depth, t)))
			}
			continue
		}
		number, err := convert(item, t)
		if err != nil {
			errs = append(errs, item.Errorf("%s %w", item.Key(), err))
		} else if number != "" {
			out = append(append(out, text[copied:item.Start]...), number...)
			copied = item.End
		}
	}
	return append(out, text[copied:]...), errors.Join(errs...)
}

func unknownKey(key string, depth int, parent reflect.Type) string {
	var known []string
	if parent.Kind() == reflect.Struct {
		for _, f := range tableFields(parent) {
			known = append(known, f.Name)
		}
	}
	switch {
	case depth == 0 && known == nil:
		return fmt.Sprintf("unknown table %s; no plugin of this bot has settings", key)
	case depth == 0:
		return fmt.Sprintf("unknown table %s; the plugins with settings are %s", key, strings.Join(known, ", "))
	case known == nil:
		return "unknown key " + key
	default:
		return fmt.Sprintf("unknown key %s; the keys there are %s", key, strings.Join(known, ", "))
	}
}
