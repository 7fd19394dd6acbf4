package settings

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

// convert returns the integer that stands for a duration or an ID, and "" for any
// other value that fits the field. Its error follows the key in a sentence.
func convert(item textfile.Item, field reflect.Type) (string, error) {
	t := element(field)
	isList := field.Kind() == reflect.Slice && field != t
	switch {
	case item.Kind == unstable.Array && (field != t || t.Kind() == reflect.Interface):
		return "", nil // its elements follow as items of their own
	case isList && !item.InList && t.Kind() != reflect.Struct && t.Kind() != reflect.Map:
		return "", errors.New("must be a list, in square brackets")
	case t == reflect.TypeFor[time.Duration]():
		d, err := bind.ParseDuration(item.Text)
		if err != nil {
			return "", errors.New(`must be a length of time with its unit, in quotes, such as "90s", "15m" or "20d"`)
		}
		return strconv.FormatInt(int64(d), 10), nil
	case t == reflect.TypeFor[snowflake.ID]():
		id, err := parseID(item.Text)
		if err != nil {
			return "", errors.New("must be a Discord ID, which is digits only")
		}
		return id.String(), nil
	case decodesItself(t) && item.Kind == unstable.String:
		return "", tryText(t, item.Text)
	}
	if want, fits := expected(t, item.Kind); !fits {
		return "", errors.New("must be " + want)
	}
	return "", nil
}

// tryText passes on what a type says against a text, unless that would repeat the text.
func tryText(t reflect.Type, text string) error {
	value, _ := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(t))
	err := value.UnmarshalText([]byte(text))
	if err == nil {
		return nil
	}
	reason := strings.ReplaceAll(err.Error(), strconv.Quote(text), `"…"`)
	if strings.Contains(reason, text) {
		return fmt.Errorf("is not a valid %s", t)
	}
	return fmt.Errorf("is not valid: %s", reason)
}

// expected says in an operator's words what a field takes, and whether a value of this kind is that.
func expected(t reflect.Type, kind unstable.Kind) (want string, fits bool) {
	switch zero := reflect.Zero(t); {
	case decodesItself(t) || t.Kind() == reflect.Interface:
		return "", true
	case t.Kind() == reflect.String:
		return "text in quotes", kind == unstable.String
	case t.Kind() == reflect.Bool:
		return "true or false, without quotes", kind == unstable.Bool
	case zero.CanInt() || zero.CanUint():
		return "a whole number, without quotes", kind == unstable.Integer
	case zero.CanFloat():
		return "a number, without quotes", kind == unstable.Integer || kind == unstable.Float
	default:
		return "a table", kind == unstable.Table || kind == unstable.ArrayTable || kind == unstable.InlineTable
	}
}
