package endpoint

import (
	"crypto/ed25519"
	"encoding/hex"
	"strconv"
	"time"

	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

// maxSkew is how far a request's timestamp may be from now, in either direction.
const maxSkew = 5 * time.Minute

// rules are those of crypto/ed25519, except that they distrust keys of small
// order. Anyone can sign for those, and a placeholder of all zeros is one.
var rules = &voi.Options{Verify: &voi.VerifyOptions{
	AllowSmallOrderR:   true,
	AllowNonCanonicalA: true,
	CofactorlessVerify: true,
}}

// A verifier checks Discord's signatures. That is the largest cost of a request,
// and with the key's tables built once it takes about half what crypto/ed25519 does.
type verifier struct {
	key *voi.ExpandedPublicKey
	now func() time.Time
}

func newVerifier(publicKey ed25519.PublicKey, now func() time.Time) (verifier, error) {
	key, err := voi.NewExpandedPublicKey(voi.PublicKey(publicKey))
	return verifier{key: key, now: now}, err
}

func (v verifier) verify(message, signature []byte) bool {
	return voi.VerifyExpandedWithOptions(v.key, message, signature, rules)
}

func (v verifier) fresh(timestamp string) bool {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	now, skew := v.now().Unix(), int64(maxSkew/time.Second)
	return err == nil && seconds >= now-skew && seconds <= now+skew
}

func parseSignature(header string) ([]byte, bool) {
	signature, err := hex.DecodeString(header)
	return signature, err == nil && len(signature) == ed25519.SignatureSize
}
