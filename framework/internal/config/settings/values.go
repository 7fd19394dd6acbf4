package settings

import (
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"net"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// errValue has no detail: the setting's want tag says what would be right.
var errValue = errors.New("invalid value")

// cleaners check the settings that stay text, and return their proper spelling.
var cleaners = map[string]func(string) (string, bool){
	"DISCORD_TOKEN":     cleanToken,
	"DISCORD_API_URL":   cleanAPIURL,
	"DATABASE_URL":      cleanDatabaseURL,
	"INTERACTIONS_ADDR": cleanAddr,
	"ADMIN_ADDR":        cleanAddr,
	"LOG_LEVEL": func(s string) (string, bool) {
		return strings.Replace(strings.ToLower(s), "warning", "warn", 1), true
	},
}

var parsers = map[reflect.Type]env.ParserFunc{
	reflect.TypeFor[gateway.CompressionType](): func(s string) (any, error) { return parseCompression(s) },
	reflect.TypeFor[bool]():                    func(s string) (any, error) { return parseBool(s) },
	reflect.TypeFor[int]():                     func(s string) (any, error) { return positive(strconv.Atoi(s)) },
	reflect.TypeFor[time.Duration]():           func(s string) (any, error) { return positive(bind.ParseDuration(s)) },
	reflect.TypeFor[snowflake.ID]():            func(s string) (any, error) { return positive(parseID(s)) },
	reflect.TypeFor[[]int]():                   func(s string) (any, error) { return parseShardIDs(s) },
	reflect.TypeFor[ed25519.PublicKey]():       func(s string) (any, error) { return parsePublicKey(s) },
}

func parseCompression(s string) (gateway.CompressionType, error) {
	for _, compression := range []gateway.CompressionType{gateway.CompressionNone, gateway.CompressionZlibStream, gateway.CompressionZstdStream} {
		if name := compression.String(); strings.EqualFold(s, name) || strings.EqualFold(s+"-stream", name) {
			return compression, nil
		}
	}
	return "", errValue
}

var tokenForm = regexp.MustCompile(`^(?i:Bot\s+)?([\w+/=-]+\.[\w.+/=-]+)$`)

// cleanToken accepts a token whose first part is an application ID in base64.
func cleanToken(s string) (string, bool) {
	match := tokenForm.FindStringSubmatch(s)
	if match == nil {
		return "", false
	}
	_, ok := wire.ApplicationID(match[1])
	return match[1], ok
}

func cleanAPIURL(s string) (string, bool) {
	s = strings.TrimRight(s, "/")
	u, err := url.Parse(s)
	return s, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" &&
		!strings.ContainsAny(s, "?#") && strings.HasSuffix(u.Path, "/api/v10")
}

var postgresURL = regexp.MustCompile(`^(?i:(postgres(?:ql)?))://(.*)$`)

// cleanDatabaseURL escapes a password that was pasted into a PostgreSQL URL as it is.
func cleanDatabaseURL(s string) (string, bool) {
	match := postgresURL.FindStringSubmatch(s)
	if match == nil {
		return s, !strings.ContainsAny(s, "\r\n")
	}
	scheme, rest := strings.ToLower(match[1])+"://", match[2]
	if u, err := url.Parse(s); err == nil && !strings.Contains(s, "#") && !atOutsideUserinfo(u) {
		return scheme + rest, true
	}
	at := strings.LastIndexByte(rest, '@')
	user, password, ok := strings.Cut(rest[:max(at, 0)], ":")
	if !ok {
		return "", false
	}
	s = scheme + url.UserPassword(unescaped(user), unescaped(password)).String() + rest[at:]
	_, err := url.Parse(s)
	return s, err == nil && !strings.Contains(s, "#")
}

// atOutsideUserinfo reports an @ that a / or ? in the password has cut off from
// it. One in the value of a query parameter is where it belongs.
func atOutsideUserinfo(u *url.URL) bool {
	firstName, _, _ := strings.Cut(u.RawQuery, "=")
	return strings.Contains(u.EscapedPath()+firstName, "@")
}

func unescaped(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func cleanAddr(s string) (string, bool) {
	host, port, err := net.SplitHostPort(s)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return s, err == nil && !strings.ContainsAny(host, " /")
}

func positive[T ~int | ~int64 | ~uint64](n T, err error) (T, error) {
	if err != nil || n <= 0 {
		return 0, errValue
	}
	return n, nil
}

func parseBool(s string) (bool, error) {
	switch s = strings.ToLower(s); s {
	case "yes", "on":
		return true, nil
	case "no", "off":
		return false, nil
	}
	return strconv.ParseBool(s)
}

// parseID stops at 63 bits, like TOML's integers and the databases'.
func parseID(s string) (snowflake.ID, error) {
	id, err := strconv.ParseUint(strings.TrimSpace(s), 10, 63)
	return snowflake.ID(id), err
}

func parsePublicKey(s string) (ed25519.PublicKey, error) {
	key, err := hex.DecodeString(s)
	if err != nil || len(key) != ed25519.PublicKeySize {
		return nil, errValue
	}
	return key, nil
}

var (
	shardRange     = regexp.MustCompile(`(\d+)(?:\s*-\s*(\d+))?`)
	shardSeparator = regexp.MustCompile(`^[\s,;\[\]]*$`)
)

// parseShardIDs reads numbers and ranges, and returns each ID once, in order.
func parseShardIDs(s string) ([]int, error) {
	const maxShards = 1 << 16
	var ids []int
	for _, match := range shardRange.FindAllStringSubmatch(s, -1) {
		first, err := strconv.Atoi(match[1])
		last := first
		if err == nil && match[2] != "" {
			last, err = strconv.Atoi(match[2])
		}
		if err != nil || last < first || last >= maxShards || len(ids) > maxShards {
			return nil, errValue
		}
		for id := first; id <= last; id++ {
			ids = append(ids, id)
		}
	}
	if ids == nil || !shardSeparator.MatchString(shardRange.ReplaceAllString(s, "")) {
		return nil, errValue
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
