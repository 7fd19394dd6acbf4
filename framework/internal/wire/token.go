package wire

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/disgoorg/snowflake/v2"
)

// ApplicationID returns the ID that a bot token begins with, in base64. It reports false for any other text.
func ApplicationID(token string) (snowflake.ID, bool) {
	head, _, _ := strings.Cut(token, ".")
	digits, decodeErr := base64.RawStdEncoding.DecodeString(strings.TrimRight(head, "="))
	id, parseErr := strconv.ParseUint(string(digits), 10, 64)
	return snowflake.ID(id), decodeErr == nil && parseErr == nil && id != 0
}
