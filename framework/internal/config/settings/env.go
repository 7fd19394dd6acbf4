// Package settings reads a bot's configuration: the environment and .env for the
// framework, and one table of bot.toml for each plugin. Its errors name the file
// and line, and never repeat a value, which may be a secret.
package settings

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// Env is the framework's own settings. The want tag completes "NAME must be" in an error.
type Env struct {
	Token            string            `env:"DISCORD_TOKEN" want:"the token from the Bot page of Discord's developer portal: three parts joined by dots, and not the client secret or public key"`
	APIURL           string            `env:"DISCORD_API_URL" envDefault:"https://discord.com/api/v10" want:"an http or https address that ends in /api/v10"`
	DatabaseURL      string            `env:"DATABASE_URL" envDefault:"data/bot.db" want:"the path of a SQLite file, or a URL such as postgres://user:password@host:5432/name"`
	InteractionsAddr string            `env:"INTERACTIONS_ADDR" want:"a host and port, such as 127.0.0.1:8080, or :8080 for every interface"`
	AdminAddr        string            `env:"ADMIN_ADDR" want:"a host and port, such as 127.0.0.1:9090, or :9090 for every interface"`
	PublicKey        ed25519.PublicKey `env:"DISCORD_PUBLIC_KEY" want:"the 64 hexadecimal digits on the General Information page of Discord's developer portal"`
	DevGuildID       snowflake.ID      `env:"DEV_GUILD_ID" want:"a server's numeric ID (Copy Server ID, in Discord's developer mode)"`
	LogLevel         slog.Level        `env:"LOG_LEVEL" want:"debug, info, warn or error"`
	SyncCommands     bool              `env:"SYNC_COMMANDS" envDefault:"true" want:"true or false"`

	GatewayCompression gateway.CompressionType `env:"GATEWAY_COMPRESSION" want:"none, zlib-stream or zstd-stream"`

	// Zero values below leave the choice to Discord or to the package that uses them.
	DatabaseConnections int           `env:"DATABASE_CONNECTIONS" want:"a whole number, 8 or more"`
	ShardCount          int           `env:"SHARD_COUNT" want:"a whole number, 1 or more"`
	ShardIDs            []int         `env:"SHARD_IDS" want:"a list of shard numbers, such as 0,1,2 or 0-2"`
	ShutdownDrain       time.Duration `env:"SHUTDOWN_DRAIN" want:"a positive length of time with its unit, such as 5s"`
	SweepInterval       time.Duration `env:"COMPONENT_SWEEP_INTERVAL" want:"a positive length of time with its unit, such as 15m"`
	IdleLimit           time.Duration `env:"COMPONENT_IDLE_LIMIT" want:"a positive length of time with its unit, such as 20d or 36h"`
	CacheSize           int           `env:"COMPONENT_CACHE_SIZE" want:"a whole number, 1 or more"`
}

// variable is one setting as it was given.
type variable struct {
	value  string
	origin string // "the environment" or ".env line 3"
}

type variables map[string]variable

// LoadEnv reads environ (NAME=value, as from os.Environ) over dir/.env, which may
// be absent. An empty value means the default. The token is checked but not required.
func LoadEnv(dir string, environ []string) (Env, error) {
	given, err := readDotEnv(dir)
	if err != nil {
		return Env{}, err
	}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		given[name] = variable{value: unquote(value), origin: "the environment"}
	}
	return given.parse()
}

// FromValues is LoadEnv for settings that a program gives, which errors call origin. A later layer's
// values override an earlier one's, unless they are empty. A name that is no setting is refused.
func FromValues(origin string, layers ...map[string]string) (Env, error) {
	given := variables{}
	for field := range reflect.TypeFor[Env]().Fields() {
		given[field.Tag.Get("env")] = variable{origin: origin}
	}
	for _, layer := range layers {
		for name, value := range layer {
			if _, known := given[name]; !known {
				return Env{}, fmt.Errorf("%s has a setting %s, which the bot does not know", origin, name)
			}
			if value != "" {
				given[name] = variable{value: value, origin: origin}
			}
		}
	}
	return given.parse()
}

func (v variables) parse() (Env, error) {
	values, err := v.cleaned()
	if err != nil {
		return Env{}, err
	}
	e, err := env.ParseAsWithOptions[Env](env.Options{Environment: values, FuncMap: parsers})
	if parseErr, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeFor[Env]().FieldByName(parseErr.Name)
		return Env{}, v.invalid(field)
	}
	if err == nil {
		err = v.checkTogether(e)
	}
	if err != nil {
		return Env{}, err
	}
	return e, nil
}

var reference = regexp.MustCompile(`\$\{\w+\}`)

// cleaned returns the values of Env's own names, each in its one proper spelling.
func (v variables) cleaned() (map[string]string, error) {
	values := map[string]string{}
	for field := range reflect.TypeFor[Env]().Fields() {
		name := field.Tag.Get("env")
		value, ok := strings.TrimSpace(v[name].value), true
		if value == "" {
			continue
		}
		if reference.MatchString(value) {
			return nil, v.errorf(name, "refers to another variable, which is not expanded; write the value out")
		}
		if clean := cleaners[name]; clean != nil {
			value, ok = clean(value)
		}
		if !ok {
			return nil, v.invalid(field)
		}
		values[name] = value
	}
	return values, nil
}

func (v variables) checkTogether(e Env) error {
	switch {
	case e.InteractionsAddr != "" && e.PublicKey == nil:
		return v.errorf("INTERACTIONS_ADDR", "needs DISCORD_PUBLIC_KEY; copy it from the General Information page of Discord's developer portal")
	case e.DatabaseConnections != 0 && e.DatabaseConnections < database.MinConnections:
		return v.errorf("DATABASE_CONNECTIONS", "must be %d or more, so that the framework and the plugins each have some", database.MinConnections)
	case e.ShardIDs != nil && e.ShardCount == 0:
		return v.errorf("SHARD_IDS", "needs SHARD_COUNT, so that every process divides the guilds alike")
	case e.ShardIDs != nil && slices.Max(e.ShardIDs) >= e.ShardCount:
		return v.errorf("SHARD_IDS", "must be between 0 and %d, since SHARD_COUNT is %d", e.ShardCount-1, e.ShardCount)
	}
	return nil
}

func (v variables) invalid(field reflect.StructField) error {
	return v.errorf(field.Tag.Get("env"), "must be %s", field.Tag.Get("want"))
}

func (v variables) errorf(name, format string, args ...any) error {
	return fmt.Errorf("%s in %s %s", name, v[name].origin, fmt.Sprintf(format, args...))
}

// unquote drops the quotes that cmd.exe and docker --env-file leave on a value.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1]
	}
	return s
}
