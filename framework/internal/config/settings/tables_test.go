package settings_test

import (
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
)

type common struct{ Level slog.Level }

type queue struct {
	Name string
	Wait *time.Duration
}

type tickets struct {
	common
	Limit      int8
	Ratio      float64
	Open       bool
	Archive    string
	CloseAfter time.Duration `toml:"close_after"`
	Channel    snowflake.ID
	Staff      []snowflake.ID
	Delays     map[snowflake.ID]time.Duration
	Queues     []queue
	Fallback   *queue
	Extra      map[string]any
	Cache      int `toml:"-"`
}

func (t tickets) Validate() error {
	if t.Limit < 1 {
		return errors.New("limit must be at least 1")
	}
	return nil
}

func defaults() tickets {
	return tickets{Limit: 3, Staff: []snowflake.ID{1, 2}, Delays: map[snowflake.ID]time.Duration{7: 7}, Fallback: &queue{Name: "all"}}
}

func decode(text string, table *tickets) error {
	return settings.DecodeTables(fstest.MapFS{"bot.toml": {Data: []byte(text)}}, map[string]any{"tickets": table, "a-b": &queue{}})
}

func TestTablesAsPeopleWriteThem(t *testing.T) {
	want := tickets{
		common: common{slog.LevelDebug}, Limit: 3, Ratio: 2, Open: true, Archive: `C:\temp\röle`, CloseAfter: 48 * time.Hour,
		Channel: 1234567890123456789, Staff: []snowflake.ID{5, 6}, Delays: map[snowflake.ID]time.Duration{7: 7, 8: time.Minute},
		Queues:   []queue{{"a", new(90 * time.Second)}, {Name: "b"}},
		Fallback: &queue{"all", new(time.Duration(0))}, Extra: map[string]any{"x": map[string]any{"y": "1s"}},
	}
	for name, text := range asSaved(`[Tickets]
level = "DEBUG"
ratio = 2
OPEN = true
archive = 'C:\temp\röle'
close_after = "2d" # two days
channel = "1234567890123456789"
staff = [
  5,
  ' 6',
]
delays.8 = "1m"
fallback = { wait = 0 }
extra.x.y = "1s"
[[tickets.queues]]
name = "a"
wait = "90s"
[[tickets.queues]]
name = "b"
[a-b]
`) {
		shared := defaults()
		got := shared
		if err := decode(text, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, err, got, want)
		}
		if !reflect.DeepEqual(shared, defaults()) {
			t.Errorf("%s: the defaults became %+v", name, shared)
		}
	}
}

func TestTablesWithoutAFile(t *testing.T) {
	got := defaults()
	if err := settings.DecodeTables(fstest.MapFS{}, map[string]any{"tickets": &got}); err != nil || !reflect.DeepEqual(got, defaults()) {
		t.Errorf("got %+v, %v", got, err)
	}
	wantError(t, settings.DecodeTables(fstest.MapFS{}, map[string]any{"tickets": &tickets{}}), "needs a [tickets] table", "at least 1")
	wantError(t, settings.DecodeTables(fstest.MapFS{}, map[string]any{"tickets": got}), "pointer")
	wantError(t, decode(strings.Repeat("#", 5<<20), &got), "limit of 4 MiB")
}

func TestTableMistakesNameTheLineAndChangeNothing(t *testing.T) {
	for line, want := range map[string]string{
		`limt = "` + secret + `"`:                  "line 4: unknown key tickets.limt; the keys there are level, limit,",
		"cache = 1":                                "line 4: unknown key tickets.cache",
		"fallback = { nme = 'x' }":                 "line 4: unknown key tickets.fallback.nme",
		"[tikets]\nlimit = 1":                      "line 4: unknown table tikets; the plugins with settings are a-b, tickets",
		`limit = "` + secret + `"`:                 "line 4: tickets.limit must be a whole number",
		"limit = 300":                              "line 4: ",
		"limit = [1]":                              "line 4: tickets.limit must be a whole number",
		"limit = 0":                                "line 4: [tickets]: limit must be at least 1",
		"archive = 'a'\n\nLimit = -1\nchannel = 5": "line 6: [tickets]: limit must be at least 1",
		`open = "true"`:                            "line 4: tickets.open must be true or false",
		"open = True":                              "line 4: ",
		"archive = " + secret:                      "line 4: ",
		`archive = "` + secret:                     "line 4: ",
		"archive = “x”":                            "line 4: unexpected character, such as a curly quote",
		"archive =\u00a0'x'":                       "no-break space",
		"archive = 'x'\ropen = true":               "line endings",
		"archive = 5":                              "line 4: tickets.archive must be text in quotes",
		`archive = "C:\temp\new"`:                  "line 4: tickets.archive looks like a Windows path",
		`archive = "C:\new"`:                       "line 4: tickets.archive looks like a Windows path",
		`archive = "C:\Users\me"`:                  "single quotes",
		`archive = "data\old"`:                     "single quotes",
		"archive = 'r\xf6le'":                      "save the file as UTF-8",
		"close_after = 90":                         "line 4: tickets.close_after must be a length of time",
		"close_after = 90s":                        "line 4: ",
		`close_after = "` + secret + `"`:           "line 4: tickets.close_after must be a length of time",
		"channel = -1":                             "line 4: tickets.channel must be a Discord ID",
		"channel = 1.2e18":                         "line 4: tickets.channel must be a Discord ID",
		"staff = [\n1,\n'x']":                      "line 6: tickets.staff must be a Discord ID",
		"staff = '1'":                              "line 4: tickets.staff must be a list",
		"level = '" + secret + "'":                 "line 4: tickets.level",
		"ratio = 2":                                "line 4: ",
	} {
		t.Run(line, func(t *testing.T) {
			got := defaults()
			wantError(t, decode("[tickets]\r\ndelays.9 = '1s'\r\nratio = 1\r\n"+line+"\r\n", &got), "bot.toml line", want)
			if !reflect.DeepEqual(got, defaults()) {
				t.Errorf("the table became %+v", got)
			}
		})
	}
}

func TestChanges(t *testing.T) {
	before, after := defaults(), defaults()
	after.Queues, after.Cache = []queue{}, 1
	if got := settings.Changes("tickets", before, &after); got != nil {
		t.Errorf("got %q for equal tables", got)
	}
	after.Level, after.CloseAfter, after.Fallback.Name, after.Extra = slog.LevelWarn, 1, secret, map[string]any{secret: 1}
	want := []string{"tickets.level", "tickets.close_after", "tickets.fallback.name", "tickets.extra"}
	if got := settings.Changes("tickets", &before, &after); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	before, after = defaults(), defaults()
	after.Fallback = nil
	if got := settings.Changes("tickets", before, after); !slices.Equal(got, []string{"tickets.fallback"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzDecodeTables(f *testing.F) {
	f.Add("[tickets]\nstaff = [1, '2']\ndelays = {1 = '''1d'''}\n[[tickets.queues]]\nwait = '1s'\n")
	f.Add("tickets = {close_after = \"1h\", channel = 5, extra = {a = [[1], {b = true}]}}")
	f.Fuzz(func(t *testing.T, text string) {
		got := defaults()
		if err := decode(text, &got); err != nil && (!strings.HasPrefix(err.Error(), "bot.toml") || !reflect.DeepEqual(got, defaults())) {
			t.Errorf("error %q with table %+v", err, got)
		}
	})
}
