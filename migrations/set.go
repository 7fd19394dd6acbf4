package migrations

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed sqlite postgres
var coreFiles embed.FS

// Core is the framework's own schema.
var Core = Set{Name: "core", FS: coreFiles}

// Set is a sequence of migrations with a history of its own.
type Set struct {
	// Name identifies the history, so it must never change.
	Name string
	// FS holds files named like 0001_create_notes.sql, which run in the order of their numbers. Those at the top serve
	// both databases; those in the folders sqlite and postgres serve one. All may sit inside one enclosing folder,
	// as they do after "//go:embed migrations". A file runs in a transaction, and must not begin or commit one.
	FS fs.FS
}

// dialects are the names of the folders.
var dialects = []string{"sqlite", "postgres"}

type file struct {
	version int64
	path    string
}

func (f file) name() string { return path.Base(f.path) }

var fileName = regexp.MustCompile(`^(\d{1,18})(?:[_\-. ].*)?\.sql$`)

// files lists the migrations for a dialect, in order.
func (s Set) files(dialect string) ([]file, error) {
	if s.Name == "" || s.FS == nil {
		return nil, errors.New("a set needs a Name and an FS")
	}
	root, err := s.root()
	if err != nil {
		return nil, err
	}
	var files []file
	for _, folder := range []string{root, path.Join(root, dialect)} {
		found, err := s.filesIn(folder)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no file for %[1]s; add one named like 0001_name.sql or %[1]s/0001_name.sql", dialect)
	}
	slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(a.version, b.version) })
	for i, next := range files[1:] {
		if files[i].version == next.version {
			return nil, fmt.Errorf("%s and %s have the same number; renumber one", files[i].path, next.path)
		}
	}
	return files, nil
}

// root descends through folders that hold nothing but another folder.
func (s Set) root() (string, error) {
	for root := "."; ; {
		entries, err := fs.ReadDir(s.FS, root)
		if err != nil || len(entries) != 1 || !entries[0].IsDir() || slices.Contains(dialects, entries[0].Name()) {
			return root, err
		}
		root = path.Join(root, entries[0].Name())
	}
}

func (s Set) filesIn(folder string) ([]file, error) {
	entries, err := fs.ReadDir(s.FS, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []file
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		// Migrations only go forward, so the way back that other tools keep beside them is not run.
		if entry.IsDir() || !strings.HasSuffix(name, ".sql") || strings.HasSuffix(name, ".down.sql") || name[0] == '.' {
			continue
		}
		found := file{path: path.Join(folder, entry.Name())}
		match := fileName.FindStringSubmatch(name)
		if match == nil {
			return nil, fmt.Errorf("%s has no number; name it like 0001_name.sql", found.path)
		}
		found.version, _ = strconv.ParseInt(match[1], 10, 64) // 18 digits always fit
		files = append(files, found)
	}
	return files, nil
}

var (
	// notCode matches comments, strings, quoted names and PostgreSQL's function bodies.
	notCode = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|\$\w*\$.*?\$\w*\$`)
	// transactionControl lets the BEGIN and END of a trigger pass.
	transactionControl = regexp.MustCompile(`(?i)(?:^|;)\s*(BEGIN|START\s+TRANSACTION|COMMIT|END\s+TRANSACTION|ROLLBACK\s*(?:;|$))`)
)

// checksums are by a file's content. A start looks at each file several times, and a test suite at every start.
var checksums sync.Map

// checksum identifies a file's statements, whatever their comments, spacing and letter case.
func (s Set) checksum(f file) (string, error) {
	content, err := fs.ReadFile(s.FS, f.path)
	if known, ok := checksums.Load(string(content)); ok {
		return known.(string), err
	}
	code := notCode.ReplaceAllStringFunc(strings.TrimPrefix(string(content), "\uFEFF"), func(match string) string {
		if strings.HasPrefix(match, "--") || strings.HasPrefix(match, "/*") {
			return ""
		}
		return match
	})
	sum := sha256.Sum256([]byte(strings.ToLower(strings.Trim(strings.Join(strings.Fields(code), ""), ";"))))
	checksum := hex.EncodeToString(sum[:8])
	checksums.Store(string(content), checksum)
	return checksum, err
}

// read returns a file's statements, or "" if it has none.
func (s Set) read(f file) (string, error) {
	content, err := fs.ReadFile(s.FS, f.path)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	code := notCode.ReplaceAllString(text, " ")
	if match := transactionControl.FindStringSubmatch(code); match != nil {
		return "", fmt.Errorf("it already runs in a transaction; remove its %s", strings.Trim(match[1], "; \n"))
	}
	if strings.Trim(code, "; \t\n") == "" {
		return "", nil
	}
	return text, nil
}
