package migrations

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// HistoryTable is the table that records what has been applied.
const HistoryTable = "buttonwood_migrations"

const createHistory = `CREATE TABLE IF NOT EXISTS ` + HistoryTable + ` (
	set_name   TEXT      NOT NULL,
	version    BIGINT    NOT NULL,
	file       TEXT      NOT NULL,
	applied_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
	PRIMARY KEY (set_name, version)
)`

// entry is a row of the history.
type entry struct {
	SetName, File string
	Version       int64
	// Checksum is missing, column and all, where only the first release has migrated.
	Checksum  sql.NullString
	AppliedAt any
}

// differs returns an error unless f is the migration that was applied. With a checksum, a file may be renamed.
func (e entry) differs(f file, checksum string) error {
	sameName := strings.EqualFold(e.File, f.name())
	if e.Checksum.String == checksum || !e.Checksum.Valid && sameName {
		return nil
	}
	accept := fmt.Sprintf("UPDATE %s SET checksum = '%s' WHERE set_name = '%s' AND version = %d", HistoryTable, checksum, e.SetName, e.Version)
	switch {
	case sameName:
		return fmt.Errorf("%s has changed since it was applied, and would not run again; restore it and put the change in a new file, "+
			"or, if the database already matches it, run: %s", f.path, accept)
	case e.Checksum.Valid:
		return fmt.Errorf("%s has the number of %s, a different migration that is already applied; restore that file, and give this one a free number", f.path, e.File)
	}
	return fmt.Errorf("%s has the number of %s, which is already applied; restore that file, and give this one a free number unless it was only renamed", f.path, e.File)
}

// readHistory returns the entries by set and version.
func readHistory(ctx context.Context, db bun.IDB) (map[string]map[int64]entry, error) {
	if exists, err := database.HasTable(ctx, db, HistoryTable); err != nil || !exists {
		return nil, err
	}
	var entries []entry
	if err := db.NewRaw("SELECT * FROM "+HistoryTable).Scan(ctx, &entries); err != nil {
		return nil, err
	}
	history := map[string]map[int64]entry{}
	for _, e := range entries {
		if history[e.SetName] == nil {
			history[e.SetName] = map[int64]entry{}
		}
		history[e.SetName][e.Version] = e
	}
	return history, nil
}

// prepareHistory creates the table, or the column that it lacks.
func prepareHistory(ctx context.Context, tx bun.Tx) error {
	if _, err := tx.ExecContext(ctx, createHistory); err != nil {
		return err
	}
	list := "SELECT name FROM pragma_table_info(?)"
	if database.IsPostgres(tx) {
		list = "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass"
	}
	var columns []string
	if err := tx.NewRaw(list, HistoryTable).Scan(ctx, &columns); err != nil || slices.Contains(columns, "checksum") {
		return err
	}
	_, err := tx.ExecContext(ctx, "ALTER TABLE "+HistoryTable+" ADD COLUMN checksum TEXT")
	return err
}

func record(ctx context.Context, tx bun.Tx, s step) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO "+HistoryTable+` (set_name, version, file, checksum) VALUES (?, ?, ?, ?)
		ON CONFLICT (set_name, version) DO UPDATE SET checksum = excluded.checksum`, s.set.Name, s.file.version, s.file.name(), s.checksum)
	return err
}
