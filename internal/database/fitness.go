package database

import (
	"context"
	"errors"
	"fmt"

	"github.com/uptrace/bun"
)

// CheckServer says why no bot could run on the server of db. It writes nothing.
func CheckServer(ctx context.Context, db *bun.DB) error {
	if !IsPostgres(db) {
		return nil
	}
	var version int
	var standby, readOnly, hasSchema bool
	err := db.QueryRowContext(ctx, `SELECT current_setting('server_version_num')::int / 10000, pg_is_in_recovery(), reset_val::boolean,
		current_schema() IS NOT NULL FROM pg_settings WHERE name = 'default_transaction_read_only'`).Scan(&version, &standby, &readOnly, &hasSchema)
	switch {
	case err != nil:
		return err
	case version < 14: // idle_session_timeout
		return fmt.Errorf("the server is PostgreSQL %d; upgrade it to 14 or later", version)
	case standby:
		return errors.New("the PostgreSQL server is a standby, which cannot be written; set DATABASE_URL to the primary, " +
			"or name both and add target_session_attrs=read-write")
	case readOnly:
		return errors.New("PostgreSQL makes this role's transactions read-only; turn default_transaction_read_only off for it")
	case !hasSchema:
		return errors.New("no schema in the search_path exists or may be used by this role; create it, or grant USAGE and CREATE on it")
	}
	return nil
}
