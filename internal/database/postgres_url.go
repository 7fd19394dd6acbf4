package database

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

var errMalformedURL = errors.New("the PostgreSQL URL is malformed; write it as postgres://user:password@host:5432/name, " +
	"with any of # / ? @ % and spaces in the password percent-encoded")

func parsePostgres(dsn string) (*pgx.ConnConfig, error) {
	rest, isURL := strings.CutPrefix(dsn, "postgres://")
	if isURL {
		// An unescaped / ? or # ends the authority early, and the password would be reported as a host or a database.
		end := strings.IndexAny(rest+"/", "/?#")
		parsed, err := url.Parse("postgres://" + rest[:strings.LastIndex(rest[:end], "@")+1] + "host")
		if err != nil || strings.Contains(rest[end:], "@") {
			return nil, errMalformedURL
		}
		if parsed.User != nil { // escapes an @ in the password
			dsn = "postgres://" + parsed.User.String() + rest[strings.LastIndex(rest, "@"):]
		}
	}
	config, err := pgx.ParseConfig(dsn)
	if err == nil {
		return config, nil
	}
	// pgx quotes its input, and hides the password only where it could find it.
	_, reason, _ := strings.Cut(err.Error(), "`: ")
	if reason == "" || strings.Contains(reason, "failed to parse as") || strings.Contains(reason, "`: ") {
		return nil, errMalformedURL
	}
	return nil, fmt.Errorf("the PostgreSQL URL cannot be used: %s; correct DATABASE_URL", reason)
}

// optionPattern finds the settings in libpq's "options" parameter.
var optionPattern = regexp.MustCompile(`(?:-c\s*|--)([^\s=]+)=(\S*)`)

// settingStatements turns a URL's settings into SQL, since a pooler refuses most of them as start-up parameters.
func settingStatements(settings map[string]string) (statements string) {
	for _, option := range optionPattern.FindAllStringSubmatch(settings["options"], -1) {
		settings[strings.ReplaceAll(option[1], "-", "_")] = option[2]
	}
	delete(settings, "options")
	for name, value := range settings {
		statements += fmt.Sprintf("SELECT set_config(%s, %s, false);", quote(name), quote(value))
	}
	return statements
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
