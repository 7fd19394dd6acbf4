package settings_test

import (
	"bytes"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
)

const (
	token  = "MTIzNDU2.hunter2.a-b_c" // application 123456
	secret = "hunter2"
)

var publicKey = strings.Repeat("ab", 32)

func load(t testing.TB, file string, environ ...string) (settings.Env, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return settings.LoadEnv(dir, environ)
}

func mustLoad(t *testing.T, file string, environ ...string) settings.Env {
	t.Helper()
	env, err := load(t, file, environ...)
	if err != nil {
		t.Fatalf("%q: %v", file, err)
	}
	return env
}

// asSaved returns a text as editors save it.
func asSaved(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"plain": text, "CRLF": crlf, "BOM": "\ufeff" + crlf, "UTF-16LE": little, "UTF-16BE": big,
		"no last newline": strings.TrimSpace(text), "spaces": "\n \t" + strings.ReplaceAll(text, "\n", " \t\n  "),
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error; want %q", parts)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %q; want %q in it, and no secret", err, part)
		}
	}
}

func TestEnvDefaults(t *testing.T) {
	want := settings.Env{APIURL: "https://discord.com/api/v10", DatabaseURL: "data/bot.db", SyncCommands: true}
	if got, err := settings.LoadEnv(t.TempDir(), nil); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := mustLoad(t, "DATABASE_URL= # later\nLOG_LEVEL=''\nDISCORD_TOKEN=\n"); !reflect.DeepEqual(got, want) {
		t.Errorf("empty values gave %+v", got)
	}
}

func TestEnvAsPeopleWriteIt(t *testing.T) {
	want := settings.Env{
		Token: token, APIURL: "http://127.0.0.1:9/api/v10", DatabaseURL: `C:\new\$Bots\röle.db`,
		InteractionsAddr: ":8080", AdminAddr: "[::1]:9090", PublicKey: bytes.Repeat([]byte{0xab}, 32),
		DevGuildID: 42, LogLevel: slog.LevelWarn, GatewayCompression: "zstd-stream",
		ShardCount: 8, ShardIDs: []int{0, 1, 2, 5},
		SweepInterval: 90 * time.Second, IdleLimit: 36 * time.Hour, CacheSize: 50,
	}
	text := `export DISCORD_TOKEN = "Bot ` + token + `"
# it's a "comment
discord_api_url=http://127.0.0.1:9/api/v10/
DATABASE_URL="C:\new\$Bots\röle.db" # kept as it is
OTHER_PROGRAM="{\"a\": 1,
LOG_LEVEL=debug
}"
OTHER_FOLDER="C:\bot\"
INTERACTIONS_ADDR=:8080 # public # really
ADMIN_ADDR='[::1]:9090'
DISCORD_PUBLIC_KEY=` + strings.ToUpper(publicKey) + `
DEV_GUILD_ID: 42
LOG_LEVEL=Warning
SYNC_COMMANDS=Off
SHARD_COUNT=8
GATEWAY_COMPRESSION=Zstd
SHARD_IDS=5, 0-2 1
COMPONENT_SWEEP_INTERVAL=90 S
COMPONENT_IDLE_LIMIT=1d 12h
COMPONENT_CACHE_SIZE=7
COMPONENT_CACHE_SIZE=50
`
	for name, file := range asSaved(text) {
		if got := mustLoad(t, file); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestEnvironmentWinsOverTheFile(t *testing.T) {
	got := mustLoad(t, "LOG_LEVEL=nonsense\nDEV_GUILD_ID=1\nSHARD_COUNT=2\n", `LOG_LEVEL="ERROR" `, "DEV_GUILD_ID=", "=C:=C:\\")
	if got.LogLevel != slog.LevelError || got.DevGuildID != 0 || got.ShardCount != 2 {
		t.Errorf("got %+v", got)
	}
	_, err := load(t, "", "DISCORD_TOKEN="+secret)
	wantError(t, err, "DISCORD_TOKEN in the environment must be")
}

func TestDatabasePasswords(t *testing.T) {
	for written, want := range map[string]string{
		"pa$WORD": "", "$$": "", "a#b": "", "12#b": "", "a/b": "", "12/b": "", "a?b": "", "12?b": "", "p@ss": "", "p@s/s": "",
		"100%": "", `a\nb`: "", "a:b": "", "a b": "", "pä[ss]": "", "a%23b": "a#b", "a%40#": "a@#",
	} {
		if want == "" {
			want = written
		}
		for _, quote := range []string{"", `"`, "'"} {
			env := mustLoad(t, "DATABASE_URL="+quote+"postgres://bot:"+written+"@db:5432/name?sslmode=disable"+quote)
			u, err := url.Parse(env.DatabaseURL)
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := u.User.Password(); got != want || u.Host != "db:5432" || u.RequestURI() != "/name?sslmode=disable" {
				t.Errorf("%s%s became %s", quote, written, u)
			}
		}
	}
	for _, clean := range []string{"postgres://db:5432/name?user=me@server", "postgresql:///name?host=/run/postgresql", "postgres://me@db/name"} {
		if got := mustLoad(t, "DATABASE_URL="+clean).DatabaseURL; got != clean {
			t.Errorf("%s became %s", clean, got)
		}
	}
}

func TestEnvMistakesNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		secret:                                    "expected NAME=value",
		"DISCORD_TOKEN " + secret:                 "expected NAME=value",
		"set DISCORD_TOKEN=" + token:              "expected NAME=value",
		`DISCORD_TOKEN="` + token:                 "quotes closed",
		"DISCORD_TOKEN=“" + token + "”":           "must be the token",
		"DISCORD_TOKEN=abcd." + secret + ".x":     "must be the token",
		"DISCORD_TOKEN=MTIzNDU2." + secret + " x": "must be the token",
		"DISCORD_API_URL=http://" + secret:        "ends in /api/v10",
		"DISCORD_API_URL=" + secret + "/api/v10":  "http or https",
		"DATABASE_URL=postgres://u:${P}@db/x":     "not expanded",
		"DATABASE_URL=postgres://u:" + secret:     "a URL such as",
		"DATABASE_URL=r\xf6le.db":                 "save the file as UTF-8",
		"DISCORD_PUBLIC_KEY=abab":                 "64 hexadecimal digits",
		"DISCORD_PUBLIC_KEY=" + token:             "64 hexadecimal digits",
		"INTERACTIONS_ADDR=:8080":                 "needs DISCORD_PUBLIC_KEY",
		"ADMIN_ADDR=9090":                         "host and port",
		"ADMIN_ADDR=http://localhost:9090":        "host and port",
		"ADMIN_ADDR=:99999":                       "host and port",
		"DEV_GUILD_ID=1.23E+17":                   "numeric ID",
		"LOG_LEVEL=" + secret:                     "debug, info, warn or error",
		"SYNC_COMMANDS=maybe":                     "true or false",
		"GATEWAY_COMPRESSION=gzip":                "none, zlib-stream or zstd-stream",
		"SHARD_COUNT=-1":                          "1 or more",
		"SHARD_IDS=0":                             "needs SHARD_COUNT",
		"SHARD_IDS=0-2\nSHARD_COUNT=2":            "between 0 and 1",
		"SHARD_IDS=-1":                            "list of shard numbers",
		"SHARD_IDS=0-99999999999":                 "list of shard numbers",
		"COMPONENT_IDLE_LIMIT=20":                 "with its unit",
		"COMPONENT_IDLE_LIMIT=0d":                 "positive",
		"COMPONENT_IDLE_LIMIT=999999d":            "length of time",
		"COMPONENT_CACHE_SIZE=1,000":              "whole number",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := load(t, "# caf\xe9\r\nA='two\r\nlines'\r\n"+line+"\r\nB=\""+secret+"\"\r\n")
			wantError(t, err, ".env line 4", want)
		})
	}
}

func TestExampleAndManualCoverEverySetting(t *testing.T) {
	example, err := os.ReadFile("../../../../.env.example")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for field := range reflect.TypeFor[settings.Env]().Fields() {
		name := field.Tag.Get("env")
		if !bytes.Contains(example, []byte(name+"=")) || !bytes.Contains(manual, []byte("| `"+name+"` |")) {
			t.Errorf("%s is missing from .env.example or docs/settings.md", name)
		}
	}
	uncommented := regexp.MustCompile(`(?m)^#(\w)`).ReplaceAllString(string(example), "$1")
	if env := mustLoad(t, uncommented, "DISCORD_PUBLIC_KEY="+publicKey); env.IdleLimit != 20*24*time.Hour {
		t.Errorf("got %+v", env)
	}
}

func FuzzLoadEnv(f *testing.F) {
	f.Add("export DATABASE_URL=\"postgres://a:b#@c/\\\"\" # c\nSHARD_IDS=0-2\r\nX='\n'")
	f.Add("COMPONENT_IDLE_LIMIT=1.5d2h\nDISCORD_TOKEN=" + token)
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := load(t, file); err != nil && !strings.Contains(err.Error(), ".env line ") {
			t.Errorf("no line in %q", err)
		}
	})
}
