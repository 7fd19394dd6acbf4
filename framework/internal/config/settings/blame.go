package settings

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

type validator interface{ Validate() error }

// blame picks, from a table's items, the one that its Validate most likely objects to: a key without which the table
// passes, best one that the objection names. If no key stands out, it is the table's first line.
func blame(items []textfile.Item, table, defaults reflect.Value, objection error) textfile.Item {
	culprit, strongest := items[0], 0
	for _, item := range items {
		if len(item.Path) < 2 || item.InList || item.Kind == unstable.Table {
			continue
		}
		evidence := 0
		if named := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(item.Path[len(item.Path)-1]) + `\b`); named.MatchString(objection.Error()) {
			evidence++
		}
		trial := deepCopy(table)
		if v, _ := reflect.TypeAssert[validator](trial.Addr()); reset(trial, deepCopy(defaults), item.Path[1:]) && v.Validate() == nil {
			evidence += 2
		}
		if evidence > strongest {
			culprit, strongest = item, evidence
		}
	}
	return culprit
}

// reset gives a key its default again, or else the map, list or pointer that holds it.
func reset(value, defaults reflect.Value, path []string) bool {
	if len(path) == 0 || value.Kind() != reflect.Struct {
		value.Set(defaults)
		return true
	}
	fields := tableFields(value.Type())
	i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.EqualFold(f.Name, path[0]) })
	if i < 0 {
		return false
	}
	field, err := value.FieldByIndexErr(fields[i].Index)
	fallback, fallbackErr := defaults.FieldByIndexErr(fields[i].Index)
	return err == nil && fallbackErr == nil && reset(field, fallback, path[1:])
}
