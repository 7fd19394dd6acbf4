package dbcopy

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

func (c column) isJSON() bool { return c.Type == "json" || c.Type == "jsonb" }

// selectFrom is the SQLite expression that reads the source column for c. Being an expression, it has no declared
// type, so the driver hands over what is stored. json() turns SQLite's binary JSON, which River uses, into text.
func (c column) selectFrom(name string) string {
	if c.IsArray || c.isJSON() {
		return fmt.Sprintf("iif(typeof(%[1]s) = 'blob', json(%[1]s), %[1]s)", name)
	}
	return "+" + name
}

// convert returns PostgreSQL's text for a SQLite value. The server parses it, and refuses what does not fit.
func (c column) convert(value any) (text string, null bool, err error) {
	if value == nil {
		return "", true, nil
	}
	if !c.IsArray {
		text, err = c.scalar(value)
		return text, false, err
	}
	if text = plain(value); strings.HasPrefix(text, "{") { // already PostgreSQL's form
		return text, false, nil
	}
	if text == "null" { // a nil slice
		return "", true, nil
	}
	text, err = c.array(json.RawMessage(text))
	return text, false, err
}

func (c column) scalar(value any) (string, error) {
	number, isInteger := value.(int64)
	blob, isBlob := value.([]byte)
	switch {
	case c.Type == "timestamp" || c.Type == "timestamptz":
		return timestamp(value)
	case c.Type == "bytea":
		return `\x` + hex.EncodeToString([]byte(plain(value))), nil
	case c.Type == "bool" && isInteger:
		return strconv.FormatBool(number != 0), nil
	case (c.Type == "bit" || c.Type == "varbit") && isInteger:
		return fmt.Sprintf("%0*b", max(c.Width, 1), number), nil
	case c.Type == "uuid" && isBlob && len(blob) == 16:
		return hex.EncodeToString(blob), nil
	}
	return plain(value), nil
}

// plain is the text of any of SQLite's four kinds of value.
func plain(value any) string {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []byte:
		return string(value)
	default:
		return value.(string)
	}
}

const (
	utcLayout = "2006-01-02 15:04:05.999999"
	// lastSecond ends the year 9999. A larger number counts something smaller than seconds.
	lastSecond = 253402300799
)

// timeLayouts are bun's, SQLite's own (and River's), and that of time.Time.String. Each also accepts fractions.
var timeLayouts = []string{"2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02 15:04", time.DateOnly, "2006-01-02 15:04:05 -0700"}

// timestamp converts to UTC, because a column without a time zone would drop an offset and keep the digits.
func timestamp(value any) (string, error) {
	if seconds, ok := value.(int64); ok && seconds <= lastSecond {
		return time.Unix(seconds, 0).UTC().Format(utcLayout), nil
	}
	text := plain(value)
	if date := len(time.DateOnly); len(text) > date && text[date] == 'T' {
		text = text[:date] + " " + text[date+1:]
	}
	if strings.Count(text, " ") > 2 { // time.Time.String goes on with the zone's name
		text = strings.Join(strings.SplitN(text, " ", 4)[:3], " ")
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed.UTC().Format(utcLayout), nil
		}
	}
	return "", fmt.Errorf("%.40q is neither a date and time nor Unix seconds", plain(value))
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// array converts a JSON array, which is how bun and River keep a slice in SQLite.
func (c column) array(source json.RawMessage) (string, error) {
	var elements []json.RawMessage
	if json.Unmarshal(source, &elements) != nil {
		return "", errors.New("the value is not a JSON array")
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		var err error
		if texts[i], err = c.element(element); err != nil {
			return "", err
		}
	}
	return "{" + strings.Join(texts, ",") + "}", nil
}

func (c column) element(source json.RawMessage) (text string, err error) {
	text = string(source)
	switch {
	case text == "null":
		return "NULL", nil
	case c.isJSON():
	case text[0] == '[':
		return c.array(source)
	case c.Type == "bytea":
		var blob []byte
		if err = json.Unmarshal(source, &blob); err == nil {
			text, err = c.scalar(blob)
		}
	case text[0] == '"':
		if err = json.Unmarshal(source, &text); err == nil {
			text, err = c.scalar(text)
		}
	}
	return `"` + elementEscaper.Replace(text) + `"`, err
}
