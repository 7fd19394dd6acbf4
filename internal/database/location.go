package database

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// location has exactly one of its fields set.
type location struct{ postgres, file string }

var (
	// A scheme has at least two letters, which tells it from a Windows drive.
	schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):`)
	// libpq's other form, "host=db password=secret", must not become the name of a file.
	keywordPattern = regexp.MustCompile(`^(host|port|user|password|dbname|sslmode|service)\s*=`)
)

const urlAdvice = "set DATABASE_URL to postgres://user:password@host/name or to the path of a SQLite file"

func locate(url string) (location, error) {
	url = strings.TrimSpace(url)
	if keywordPattern.MatchString(url) {
		return location{postgres: url}, nil
	}
	scheme, rest := "", url
	if match := schemePattern.FindStringSubmatch(url); match != nil {
		scheme, rest = strings.ToLower(match[1]), url[len(match[0]):]
	}
	switch scheme {
	case "postgres", "postgresql":
		if !strings.HasPrefix(rest, "//") {
			return location{}, fmt.Errorf("the database URL lacks the // after %s:; %s", scheme, urlAdvice)
		}
		return location{postgres: "postgres:" + rest}, nil
	case "sqlite", "sqlite3", "file":
		path, err := pathOfFileURL(rest)
		if err != nil {
			return location{}, err
		}
		return fileAt(path)
	case "":
		if strings.Contains(url, "://") {
			return location{}, errors.New("the database URL has stray characters before its scheme; " + urlAdvice)
		}
		return fileAt(url)
	default:
		return location{}, fmt.Errorf("the database URL's scheme %q is not supported; %s", scheme, urlAdvice)
	}
}

// pathOfFileURL takes what follows "file:" or "sqlite:". Options are dropped: they are ours to choose.
func pathOfFileURL(rest string) (string, error) {
	escaped, options, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "?")
	if strings.Contains(options, "mode=memory") {
		return ":memory:", nil
	}
	path, err := url.PathUnescape(escaped)
	if err != nil {
		return "", fmt.Errorf("the database URL has an %w; write %% as %%25, or give the SQLite file's plain path", err)
	}
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		return drive, nil
	}
	return path, nil
}

func fileAt(path string) (location, error) {
	switch strings.TrimPrefix(path, "/") {
	case "":
		return location{}, errors.New("no database is named; " + urlAdvice)
	case ":memory:":
		return location{}, errors.New("a database in memory would lose every button at exit; " + urlAdvice)
	}
	absolute, err := filepath.Abs(path)
	return location{file: absolute}, err
}
