package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/joho/godotenv"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/textfile"
)

const dotEnv = ".env"

var (
	// godotenv always expands $NAME and backslash escapes, which would silently
	// change passwords and Windows paths, so it sees private-use characters instead.
	hideEscapes = strings.NewReplacer("$", "\U000F0024", `\"`, `\"`, `\`, "\U000F005C")
	showEscapes = strings.NewReplacer("\U000F0024", "$", "\U000F005C", `\`)

	// statement matches a comment, or an assignment with a quoted or bare value
	// and perhaps a comment. godotenv gets one at a time, because its errors have
	// no line number and quote the rest of the file.
	statement = regexp.MustCompile(`^[\t\pZ]*(?:` +
		`((?:export[\t\pZ]+)?[\w.]+[\t\pZ]*[=:](?:[\t\pZ]*(?:"(?:\\"|[^"])*?"|'[^']*'|[^"'\s\pZ][^\r\n]*?))??)` +
		`(?:[\t\pZ]+#[^\r\n]*)?|#[^\r\n]*)?[\t\pZ]*(?:\r\n|\r|\n|$)`)
)

func readDotEnv(dir string) (variables, error) {
	given := variables{}
	data, err := textfile.Read(os.DirFS(cmp.Or(dir, ".")), dotEnv)
	if errors.Is(err, fs.ErrNotExist) {
		return given, nil
	}
	if err != nil {
		return nil, err
	}
	place := textfile.Place{File: dotEnv, Line: 1}
	for text := string(data); text != ""; {
		match := statement.FindStringSubmatch(text)
		if match == nil {
			return nil, place.Errorf("expected NAME=value, with any quotes closed")
		}
		if !utf8.ValidString(match[1]) {
			return nil, place.Errorf("this is not UTF-8; save the file as UTF-8")
		}
		body := strings.TrimSuffix(match[1], `"`) // the last quote of "C:\bot\" is not an escaped one
		values, err := godotenv.Unmarshal(hideEscapes.Replace(body) + match[1][len(body):])
		if err != nil {
			return nil, place.Errorf("expected NAME=value, with any quotes closed")
		}
		for name, value := range values {
			given[strings.ToUpper(name)] = variable{value: showEscapes.Replace(value), origin: place.String()}
		}
		place.Line += max(1, strings.Count(match[0], "\n"))
		text = text[len(match[0]):]
	}
	return given, nil
}
