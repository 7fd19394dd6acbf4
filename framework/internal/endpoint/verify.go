package endpoint

import (
	"crypto/ed25519"
	"encoding/hex"
	"slices"
	"strconv"
	"time"
)

// maxSkew is how far a request's timestamp may be from now, in either direction.
const maxSkew = 5 * time.Minute

// usable rules out a placeholder of all zeros, which is a key that anyone can sign for.
func usable(key ed25519.PublicKey) bool {
	return len(key) == ed25519.PublicKeySize && slices.Max(key) > 0
}

func fresh(timestamp string, at time.Time) bool {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	now, skew := at.Unix(), int64(maxSkew/time.Second)
	return err == nil && seconds >= now-skew && seconds <= now+skew
}

func parseSignature(header string) ([]byte, bool) {
	signature, err := hex.DecodeString(header)
	return signature, err == nil && len(signature) == ed25519.SignatureSize
}
