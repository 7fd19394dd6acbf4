package migrations_test

import (
	"context"
	"database/sql"
	"fmt"
	"testing/fstest"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/sqlitedialect"
	_ "modernc.org/sqlite"

	"github.com/buttonwood-go/buttonwood/migrations"
)

// A program that opens its own database applies its sets at each start. A bot does this for its plugins.
func ExampleApply() {
	ctx := context.Background()
	connections, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		panic(err)
	}
	connections.SetMaxOpenConns(1) // each connection would have a memory of its own
	db := bun.NewDB(connections, sqlitedialect.New())
	defer db.Close()

	files := fstest.MapFS{"0001_notes.sql": {Data: []byte("CREATE TABLE notes (body TEXT)")}} // usually an embed.FS
	notes := migrations.Set{Name: "notes", FS: files}
	if err := migrations.Apply(ctx, db, notes); err != nil {
		panic(err)
	}

	files["0002_titles.sql"] = &fstest.MapFile{Data: []byte("ALTER TABLE notes ADD title TEXT")}
	states, err := migrations.Status(ctx, db, notes)
	if err != nil {
		panic(err)
	}
	fmt.Println("applied", states[0].Applied, "pending", states[0].Pending)
	// Output: applied [0001_notes.sql] pending [0002_titles.sql]
}
