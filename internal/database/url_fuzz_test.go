package database

import (
	"errors"
	"testing"
)

// However a password is typed, no part of it may become something that errors print. Nothing is dialled.
func FuzzPasswordStaysAPassword(f *testing.F) {
	for _, password := range []string{"plain", "a@b", "1/b", "a%41", "a?host=b", "a#", "a,b", "[a]", "%00"} {
		f.Add(password)
	}
	f.Fuzz(func(t *testing.T, password string) {
		config, err := parsePostgres("postgres://me:" + password + "@127.0.0.1:1/bot?sslmode=disable")
		if errors.Is(err, errMalformedURL) {
			return
		}
		if err != nil || config.User != "me" || config.Host != "127.0.0.1" || config.Database != "bot" || len(config.Fallbacks) > 0 {
			t.Errorf("got %+v, %v", config, err)
		}
	})
}
