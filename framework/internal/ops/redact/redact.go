// Package redact keeps tokens and passwords out of logs and errors.
package redact

import (
	"regexp"
	"strings"
)

// Mask stands where a secret was.
const Mask = "REDACTED"

const secretName = `(?:token|password|secret)`

// shapes match secrets that nobody told us about. Group 1 is the text before
// the secret and group 2, if any, the text after it.
var shapes = []*regexp.Regexp{
	regexp.MustCompile(`(/(?:webhooks|interactions)/\d+/)[\w.%=~+-]+`),
	regexp.MustCompile(`(?i)(` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)+`),
	regexp.MustCompile(`(?i)(` + secretName + `\\"\s*:\s*\\")[^"\\]+`), // JSON that was quoted again
	regexp.MustCompile(`(?i)(` + secretName + `[=:])(?:'[^']*'|"[^"]*"|[^\s&"'}\]]+)`),
	regexp.MustCompile(`(?i)(postgres(?:ql)?://[^\s:/]*:)[^\s"]+(@)`), // people leave slashes in these unescaped
	regexp.MustCompile(`(://[^\s:/]*:)[^\s/"]+(@)`),
	regexp.MustCompile(`()aW50ZXJhY3Rpb246[\w-]+`),               // interaction tokens: "interaction:" in base64
	regexp.MustCompile(`()[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}`), // bot tokens
}

// String masks in s the given secrets, and whatever looks like one: tokens in
// webhook and interaction URLs, token and password fields, and URL passwords.
func String(s string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			s = strings.ReplaceAll(s, secret, Mask)
		}
	}
	// Most log values are plain words and numbers, which no shape can match.
	if !strings.ContainsAny(s, "/:=.W") {
		return s
	}
	for _, shape := range shapes {
		s = shape.ReplaceAllString(s, "${1}"+Mask+"${2}")
	}
	return s
}
