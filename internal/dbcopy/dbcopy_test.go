package dbcopy_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/uptrace/bun"
	"pgregory.net/rapid"

	"github.com/buttonwood-go/buttonwood/internal/dbcopy"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// move is a source and a target, with a plugin's schema for each.
type move struct {
	testing.TB
	from, to *bun.DB
	sets     []migrations.Set
}

func newMove(tb testing.TB, sqlite, postgres string) move {
	files := fstest.MapFS{"sqlite/1.sql": {Data: []byte(sqlite)}, "postgres/1.sql": {Data: []byte(postgres)}}
	m := move{TB: tb, to: dbtest.Open(tb, dbtest.Postgres(tb)), from: dbtest.Open(tb, dbtest.SQLite(tb))}
	m.sets = []migrations.Set{migrations.Core, {Name: "plugin", FS: files}}
	must(tb, migrations.Apply(tb.Context(), m.from, m.sets...))
	return m
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (m move) prepare(ctx context.Context) error { return migrations.Apply(ctx, m.to, m.sets...) }

func (m move) copy() []dbcopy.Count {
	m.Helper()
	counts, err := dbcopy.Copy(m.Context(), m.from, m.to, m.prepare, nil)
	must(m, err)
	return counts
}

func (m move) exec(db *bun.DB, query string, args ...any) {
	m.Helper()
	_, err := db.DB.ExecContext(m.Context(), query, args...)
	must(m, err)
}

func (m move) want(query string, want ...string) {
	m.Helper()
	var got []string
	if must(m, m.to.NewRaw(query).Scan(m.Context(), &got)); !slices.Equal(got, want) {
		m.Errorf("%s gave %q; want %q", query, got, want)
	}
}

func (m move) wantRefusal(parts ...string) {
	m.Helper()
	_, err := dbcopy.Copy(m.Context(), m.from, m.to, m.prepare, nil)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			m.Errorf("got %v; want an error with %q", err, part)
		}
	}
}

func TestTheGatewaySessionStaysBehind(t *testing.T) {
	m := newMove(t, "CREATE TABLE notes (body TEXT)", "CREATE TABLE notes (body TEXT)")
	m.exec(m.from, `INSERT INTO gateway_sessions VALUES (0, 1, 1, 0, 'session', 'url', 1, 0, x'', x'')`)
	m.copy()
	m.want("SELECT session_id FROM gateway_sessions")
}

func TestValuesTakeTheTargetsTypes(t *testing.T) {
	cases := []struct{ target, stored, want string }{
		{"timestamp", `'2027-01-02 03:04:05.123456+00:00'`, "2027-01-02 03:04:05.123456"},
		{"timestamp", `'2027-01-02T03:04:05+08:00'`, "2027-01-01 19:04:05"},
		{"timestamp", `'2027-01-02 03:04:05.5 -0100 XYZ m=+0.1'`, "2027-01-02 04:04:05.5"},
		{"timestamptz", `'2027-01-02 03:04:05.120'`, "2027-01-02 03:04:05.12+00"},
		{"timestamptz", `86400`, "1970-01-02 00:00:00+00"},
		{"date", `'2027-01-02 00:00:00+00:00'`, "2027-01-02"},
		{"boolean", `2`, "true"},
		{"boolean", `0`, "false"},
		{"bigint", `9223372036854775807`, "9223372036854775807"},
		{"integer", `3.0`, "3"},
		{"double precision", `0.1 + 0.2`, "0.30000000000000004"},
		{"double precision", `-9e999`, "-Infinity"},
		{"text", `'\N' || char(9, 13, 10) || '\.'`, "\\N\t\r\n\\."},
		{"text", `''`, ""},
		{"text", `NULL`, "null"},
		{"bytea", `x'00ff5c'`, `\x00ff5c`},
		{"bytea", `x''`, `\x`},
		{"uuid", `x'000102030405060708090a0b0c0d0e0f'`, "00010203-0405-0607-0809-0a0b0c0d0e0f"},
		{"jsonb", `jsonb('{"a":"x\ny"}')`, `{"a": "x\ny"}`},
		{"jsonb", `CAST('{"a":1}' AS BLOB)`, `{"a": 1}`},
		{"json", `'[1,  2]'`, `[1,  2]`},
		{"text[]", `'["a,b","\"\\",null,"NULL",""]'`, `{"a,b","\"\\",NULL,"NULL",""}`},
		{"bigint[]", `'[[1234567890123456789],[2]]'`, "{{1234567890123456789},{2}}"},
		{"bigint[]", `'{1,2}'`, "{1,2}"},
		{"bigint[]", `'null'`, "null"},
		{"bytea[]", `'["AP8="]'`, `{"\\x00ff"}`},
		{"jsonb[]", `jsonb('[{"a":1},[2]]')`, `{"{\"a\": 1}",[2]}`},
		{"bit(8)", `5`, "00000101"},
		{"mood", `'glad'`, "glad"},
		{"moment", `'2027-01-02 03:00:00+01:00'`, "2027-01-02 02:00:00"},
	}
	var stored, targets []string
	for i, c := range cases {
		stored, targets = append(stored, fmt.Sprintf("%s AS C%d", c.stored, i)), append(targets, fmt.Sprintf("C%d %s", i, c.target))
	}
	m := newMove(t, "CREATE TABLE Things AS SELECT "+strings.Join(stored, ","),
		"CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN moment AS timestamp; CREATE TABLE Things ("+strings.Join(targets, ",")+")")
	m.copy()
	for i, c := range cases {
		m.want(fmt.Sprintf("SELECT coalesce(c%d::text, 'null') FROM things", i), c.want)
	}
}

func TestWhatBunWroteItReadsBack(t *testing.T) {
	type note struct {
		ID   int64
		Body string
		Blob []byte
		Tags []string
	}
	m := newMove(t, "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT, blob BLOB, tags TEXT)",
		"CREATE TABLE notes (id BIGINT PRIMARY KEY, body TEXT, blob BYTEA, tags TEXT[])")
	text := rapid.StringOf(rapid.RuneFrom([]rune("\\\t\r\n\"'{},. N?é🙂")))
	var want, got []note
	for seed := range 300 {
		want = append(want, note{
			ID: int64(seed), Body: text.Example(seed), Blob: rapid.SliceOfN(rapid.Byte(), 1, 20).Example(seed),
			Tags: rapid.SliceOfN(text, 1, 4).Example(seed),
		})
	}
	_, err := m.from.NewInsert().Model(&want).Exec(t.Context())
	must(t, err)
	m.copy()
	must(t, m.to.NewRaw("SELECT id, body, blob, to_json(tags) AS tags FROM notes ORDER BY id").Scan(t.Context(), &got))
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("got %#v; want %#v", got[i], want[i])
		}
	}
}

func TestKeysSequencesTriggersAndSeeds(t *testing.T) {
	m := newMove(t, `
		CREATE TABLE a_member (id INTEGER PRIMARY KEY AUTOINCREMENT, team INT REFERENCES "b? team", double INT);
		CREATE TABLE "b? team" (id INTEGER PRIMARY KEY, captain INT REFERENCES a_member);
		INSERT INTO a_member VALUES (1, 7, 2), (50, 7, 100); INSERT INTO "b? team" VALUES (7, 1); DELETE FROM a_member WHERE id = 50`, `
		CREATE TABLE "b? team" (id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, captain INT);
		CREATE TABLE a_member (id BIGSERIAL PRIMARY KEY, team INT REFERENCES "b? team", double INT GENERATED ALWAYS AS (id * 2) STORED);
		ALTER TABLE "b? team" ADD FOREIGN KEY (captain) REFERENCES a_member;
		INSERT INTO "b? team" DEFAULT VALUES; INSERT INTO a_member (team) VALUES (1);
		CREATE FUNCTION bench() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.team = NULL; RETURN NEW; END $$;
		CREATE TRIGGER bench BEFORE INSERT ON a_member FOR EACH ROW EXECUTE FUNCTION bench()`)
	if counts := m.copy(); !slices.Contains(counts, dbcopy.Count{Table: "a_member", Rows: 1}) {
		t.Errorf("got %v", counts)
	}
	m.want("SELECT a_member::text FROM a_member", "(1,7,2)")
	m.want("INSERT INTO a_member (team) VALUES (7) RETURNING a_member::text", "(51,,102)")
	m.want(`INSERT INTO "b? team" DEFAULT VALUES RETURNING id`, "8")
	if _, err := m.to.ExecContext(t.Context(), "DELETE FROM a_member"); err == nil {
		t.Error("the foreign key is gone")
	}
}

func TestRefusalsNameTheCauseAndCanBeRetried(t *testing.T) {
	m := newMove(t, "CREATE TABLE a (n); INSERT INTO a VALUES (1); CREATE TABLE z (n, at, extra); CREATE TABLE stray (n)",
		"CREATE TABLE a (n INT PRIMARY KEY); INSERT INTO a VALUES (9); CREATE TABLE z (n INT REFERENCES a, at TIMESTAMP)")
	m.wantRefusal("the table stray", "the column z.extra")
	m.exec(m.from, "DROP TABLE stray; ALTER TABLE z DROP extra; INSERT INTO z VALUES (1, NULL), ('many', 'soon')")
	m.wantRefusal("table z", "row 2, column at", "soon")
	m.exec(m.from, "UPDATE z SET at = NULL")
	m.wantRefusal("table z", "row 2, column n", "many")
	m.exec(m.from, "UPDATE z SET n = 2")
	m.wantRefusal(`"z"`, "foreign key")
	m.want("SELECT count(*) FROM a", "0")
	m.exec(m.from, "UPDATE z SET n = 1")
	m.copy()
	m.wantRefusal("not empty", "a, z")
	m.want("SELECT n FROM a", "1")

	move{TB: t, from: m.to, to: m.from}.wantRefusal("must be SQLite")
	move{TB: t, from: dbtest.Open(t, dbtest.SQLite(t)), to: m.to}.wantRefusal("no tables")
}

// fill is the start of an INSERT that selects from n, whose i counts up to a number.
const fill = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "

func TestOneSnapshotWithProgressAndCancellation(t *testing.T) {
	schema := "CREATE TABLE a (n INT); CREATE TABLE z (n INT)"
	m := newMove(t, schema, schema)
	m.exec(m.from, fill+"INSERT INTO a SELECT i FROM n", 25_000)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := dbcopy.Copy(ctx, m.from, m.to, m.prepare, func(_ string, done, _ int64) {
		if done > 0 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	var reports []int64
	_, err = dbcopy.Copy(t.Context(), m.from, m.to, m.prepare, func(table string, done, total int64) {
		if table == "a" && total == 25_000 {
			reports = append(reports, done)
			m.exec(m.from, "INSERT INTO z VALUES (1)")
		}
	})
	if must(t, err); !slices.Equal(reports, []int64{0, 10_000, 20_000, 25_000}) {
		t.Errorf("progress was %v", reports)
	}
	m.want("SELECT sum(n) FROM a", "312512500")
	m.want("SELECT count(*) FROM z", "0")
}

func TestWhatTheStoreKnowsOfSendsAndUptimeIsCopied(t *testing.T) {
	m := newMove(t, "", "")
	m.exec(m.from, `INSERT INTO component_ids (uuid, component_id, last_used, lifespan, unshown)
			VALUES ('a', 'k:', '2027-01-02 03:04:05.000+00:00', 'PERMANENT', TRUE);
		INSERT INTO component_messages (uuid, message_id, shown_at, private) VALUES ('a', 1, 1798859045123456789, TRUE);
		INSERT INTO component_sends VALUES ('a', 'send');
		INSERT INTO component_uptime VALUES (1, 2);
		INSERT INTO component_listeners (name, ordinal, seq) VALUES ('audit', 0, 3)`)
	m.copy()
	m.want(`SELECT concat_ws(' ', unshown, shown_at, private, send, ended, name, seq)
		FROM component_ids, component_messages, component_sends, component_uptime, component_listeners`, "t 1798859045123456789 t send 2 audit 3")
}

func BenchmarkCopyAMillionIDs(b *testing.B) {
	for range b.N {
		b.StopTimer()
		m := newMove(b, "", "")
		m.exec(m.from, fill+`INSERT INTO component_ids (uuid, component_id, last_used, lifespan)
			SELECT printf('00000000-0000-7000-8000-%012d', i), 'vote:{"n":' || i || '}', '2027-01-02 03:04:05.123456+00:00', 'REGULAR' FROM n`, 1_000_000)
		b.StartTimer()
		m.copy()
	}
}
