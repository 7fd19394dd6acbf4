package framework_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

type releaseCommand func(framework.ComponentIdGenerator) framework.Route

func (c releaseCommand) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{c(ids)}
}

// releaseOf is a plugin with that many of two migrations, and one constructor, which yields the name of its command.
func releaseOf(version int, build func(*bun.DB, fx.Lifecycle) (name string, err error)) framework.Plugin {
	files := fstest.MapFS{"0001_notes.sql": {Data: []byte("CREATE TABLE notes (id INT PRIMARY KEY); INSERT INTO notes VALUES (1)")}}
	if version > 1 {
		files["0002_body.sql"] = &fstest.MapFile{Data: []byte("ALTER TABLE notes ADD COLUMN body TEXT DEFAULT 'new'")}
	}
	return framework.Plugin{Name: "notes", Migrations: files, Commands: []any{
		func(db *bun.DB, lifecycle fx.Lifecycle) (framework.Command, error) {
			name, err := "note", error(nil)
			if build != nil {
				name, err = build(db, lifecycle)
			}
			return releaseCommand(func(framework.ComponentIdGenerator) framework.Route {
				return framework.Slash(name, "Note", func(context.Context, *framework.SlashEvent, struct{}) error { return nil })
			}), err
		},
	}}
}

func textsOf(t *testing.T, db *bun.DB, query string) (texts []string) {
	t.Helper()
	if err := db.NewRaw(query).Scan(t.Context(), &texts); err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestAReleaseThatCannotStartLeavesTheDatabaseAsItWas(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	failures := map[string]func(*bun.DB, fx.Lifecycle) (string, error){
		"Bad Name": func(*bun.DB, fx.Lifecycle) (string, error) { return "Bad Name", nil },
		"a constructor is broken": func(db *bun.DB, _ fx.Lifecycle) (string, error) {
			if _, err := db.Exec("INSERT INTO notes (id, body) VALUES (2, 'lost')"); err != nil {
				return "", err
			}
			return "", errors.New("a constructor is broken")
		},
		"broken": func(db *bun.DB, lifecycle fx.Lifecycle) (string, error) {
			lifecycle.Append(fx.StartHook(func(ctx context.Context) error {
				return errors.Join(broken, db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
					_, err := tx.ExecContext(ctx, "DELETE FROM notes")
					return err
				}))
			}))
			return "note", nil
		},
	}
	dbtest.Each(t, func(t *testing.T, url string) {
		config, db := bottest.Config{Database: url}, dbtest.Open(t, url)
		config.New(t, releaseOf(1, nil)).Stop()
		// The core schema is a release behind, too.
		if _, err := db.Exec("DROP TABLE buttonwood_owner; DELETE FROM buttonwood_migrations WHERE file LIKE '%_owner.sql'"); err != nil {
			t.Fatal(err)
		}
		const history = "SELECT file FROM buttonwood_migrations ORDER BY 1"
		before := textsOf(t, db, history)
		for want, build := range failures {
			if err := config.StartError(t, releaseOf(2, build)); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("got %v, want %q", err, want)
			}
			// Scanning into one column fails if there are two.
			if after, notes := textsOf(t, db, history), textsOf(t, db, "SELECT * FROM notes"); !slices.Equal(before, after) || !slices.Equal(notes, []string{"1"}) {
				t.Errorf("%s: left the history %v and the notes %v", want, after, notes)
			}
		}
		config.New(t, releaseOf(1, nil)).Stop()
		config.New(t, releaseOf(2, nil)).Stop()
		if bodies := textsOf(t, db, "SELECT body FROM notes"); !slices.Equal(bodies, []string{"new"}) {
			t.Errorf("the good release left %v", bodies)
		}
	})
}

func TestAButtonShownByAFailedStartIsKept(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		posting := framework.Plugin{Name: "posting", Migrations: fstest.MapFS{"1.sql": {}}, Commands: []any{
			func(lifecycle fx.Lifecycle, client rest.Rest) framework.Command {
				var ids framework.ComponentIdGenerator
				lifecycle.Append(fx.StartHook(func(ctx context.Context) error {
					id := ids.Generate(keptPayload{})
					_, _ = client.CreateMessage(1, discord.MessageCreate{}.AddActionRow(discord.NewPrimaryButton("Go", id)), rest.WithCtx(ctx))
					return errors.New("broken")
				}))
				return releaseCommand(func(given framework.ComponentIdGenerator) framework.Route {
					ids = given
					return framework.Button(func(context.Context, *framework.ComponentEvent, keptPayload) error { return nil })
				})
			},
		}}
		if err := (bottest.Config{Database: url}).StartError(t, posting); err == nil {
			t.Fatal("it started")
		}
		if ids := textsOf(t, dbtest.Open(t, url), "SELECT component_id FROM component_ids"); len(ids) != 1 {
			t.Errorf("the stored IDs are %v", ids)
		}
	})
}

type keptPayload struct{}

func (keptPayload) Kind() string { return "kept" }
