package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// history is the outcome of reading which migrations a database has.
type history struct {
	states []migrations.State
	err    error
}

// coreTables are some that every bot writes. Other programs' tables may share the schema, and are no concern.
var coreTables = []string{"component_ids", "component_messages", "cluster_leaders", "cluster_signals", "command_cooldowns", "buttonwood_owner"}

func (h *history) pending() (files []string) {
	for _, state := range h.states {
		for _, file := range state.Pending {
			files = append(files, state.Set+"/"+file)
		}
	}
	return files
}

func (e *examination) checkDatabase(ctx context.Context) finding {
	url := e.config.Env.DatabaseURL
	db, err := database.OpenReadOnly(ctx, url)
	if errors.Is(err, database.ErrNoFile) {
		return found(noted, "%v (or, if the bot is new, let its first start create the file)", err)
	}
	if err != nil {
		return failure(err)
	}
	defer db.Close()
	if err := database.CheckServer(ctx, db); err != nil {
		return failure(err)
	}
	e.history = &history{}
	e.history.states, e.history.err = migrations.Status(ctx, db, host.MigrationSets(e.config.Plugins)...)
	if err := host.CheckOwner(ctx, db, e.config); err != nil {
		return failure(err)
	}
	if database.IsPostgres(db) {
		return e.checkRole(ctx, db)
	}
	return found(passed, "SQLite, at %s", url)
}

// checkRole asks what the role may do, since a read-only session cannot try.
func (e *examination) checkRole(ctx context.Context, db *bun.DB) finding {
	var role, schema, unwritable string
	var creates, owns bool
	err := db.QueryRowContext(ctx, `SELECT quote_ident(current_user), quote_ident(current_schema()), has_schema_privilege(current_schema(), 'CREATE'),
		coalesce(bool_and(pg_has_role(relowner, 'USAGE')), true),
		coalesce(string_agg(relname, ', ' ORDER BY relname) FILTER (WHERE NOT (has_table_privilege(oid, 'SELECT')
			AND has_table_privilege(oid, 'INSERT') AND has_table_privilege(oid, 'UPDATE') AND has_table_privilege(oid, 'DELETE'))), '')
		FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relkind = 'r' AND relname IN (?)`,
		bun.List(coreTables)).Scan(&role, &schema, &creates, &owns, &unwritable)
	// A role that cannot migrate is enough while another does that for it.
	ifPending := noted
	if len(e.history.pending()) > 0 {
		ifPending = failed
	}
	switch {
	case err != nil:
		return failure(err)
	case unwritable != "":
		return found(failed, "the role %[1]s may not write %[2]s; run: GRANT ALL ON ALL TABLES IN SCHEMA %[3]s TO %[1]s", role, unwritable, schema)
	case !creates:
		return found(ifPending, "the role %[1]s lacks CREATE on the schema %[2]s, so it cannot migrate; run: GRANT CREATE ON SCHEMA %[2]s TO %[1]s", role, schema)
	case !owns:
		return found(ifPending, "the role %s does not own the bot's tables, so it cannot alter them; migrate as their owner, or hand them over with REASSIGN OWNED", role)
	}
	return found(passed, "PostgreSQL answers, and the role %s may migrate", role)
}

func (e *examination) checkMigrations(context.Context) finding {
	if e.history == nil {
		return found(skipped, "needs a database")
	}
	if err := errors.Join(e.history.err, migrations.RefuseNewer(e.history.states)); err != nil {
		return failure(err)
	}
	pending := e.history.pending()
	if len(pending) > 0 {
		return found(noted, "the next start applies %s", strings.Join(pending, ", "))
	}
	return found(passed, "all are applied")
}

func (e *examination) checkPlugins(ctx context.Context) finding {
	var err error
	if e.bot, err = host.Inspect(ctx, e.config); err != nil {
		return failure(err)
	}
	return found(passed, "their declarations, bot.toml and the translations are valid")
}
