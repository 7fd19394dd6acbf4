package migrations

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// exclusively runs migrate in a transaction that no other process's overlaps.
func exclusively(ctx context.Context, db *bun.DB, migrate func(bun.Tx) error) (err error) {
	alteration, err := database.Alter(ctx, db)
	if err != nil {
		return err
	}
	if database.IsPostgres(db) {
		err = migrate(alteration.Tx)
	} else {
		err = keepingForeignKeys(ctx, alteration.Tx, migrate)
	}
	if err != nil {
		_ = alteration.End(false)
		return err
	}
	return alteration.End(true)
}

// keepingForeignKeys checks at the end what SQLite does not enforce during an alteration.
func keepingForeignKeys(ctx context.Context, tx bun.Tx, migrate func(bun.Tx) error) error {
	before, err := orphans(ctx, tx)
	if err != nil {
		return err
	}
	if err := migrate(tx); err != nil {
		return err
	}
	after, err := orphans(ctx, tx)
	if err != nil {
		return err
	}
	for table, count := range after {
		if count > before[table] {
			return fmt.Errorf("the migrations would break a foreign key of the table %s, so nothing was changed; "+
				"on SQLite a migration must itself delete the rows that refer to those it deletes", table)
		}
	}
	return nil
}

// orphans counts, by table, the rows that refer to a missing one.
func orphans(ctx context.Context, tx bun.Tx) (map[string]int, error) {
	var tables []string
	var counts []int
	err := tx.NewRaw(`SELECT "table", count(*) FROM pragma_foreign_key_check GROUP BY 1`).Scan(ctx, &tables, &counts)
	if err != nil {
		return nil, fmt.Errorf("checking foreign keys: %w", err)
	}
	byTable := map[string]int{}
	for i, table := range tables {
		byTable[table] = counts[i]
	}
	return byTable, nil
}
