// Package endpoint receives interactions from Discord over HTTP.
package endpoint

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// MaxBody is the size in bytes of the largest request body that is accepted.
const MaxBody = 4 << 20

// trustedLength is the most memory set aside on the word of Content-Length,
// which anyone can send.
const trustedLength = 64 << 10

// ErrMalformed is what a serve function returns, or wraps, for a body that is
// not an interaction.
var ErrMalformed = errors.New("the body is not an interaction")

type handler struct {
	key   ed25519.PublicKey
	now   func() time.Time
	serve func(ctx context.Context, body []byte) ([]byte, error)
}

// New returns a handler that passes each request signed by publicKey to serve,
// apart from PING, which it answers itself. serve may keep the body. Its reply
// is sent as JSON with status 200, or 202 if it is nil; [ErrMalformed] gives
// 400 and any other error 503. A nil now means [time.Now].
//
// If publicKey is not an Ed25519 key, every request gets a 500 that says so.
func New(publicKey ed25519.PublicKey, now func() time.Time, serve func(ctx context.Context, body []byte) (reply []byte, err error)) http.Handler {
	if now == nil {
		now = time.Now
	}
	if !usable(publicKey) {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "DISCORD_PUBLIC_KEY is not an Ed25519 public key", http.StatusInternalServerError)
		})
	}
	return &handler{key: publicKey, now: now, serve: serve}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, status := h.authenticate(w, r)
	if status != http.StatusOK {
		refuse(w, status)
		return
	}
	reply, err := h.answer(r.Context(), body)
	switch {
	case errors.Is(err, ErrMalformed):
		refuse(w, http.StatusBadRequest)
	case err != nil:
		refuse(w, http.StatusServiceUnavailable)
	case reply == nil:
		w.WriteHeader(http.StatusAccepted)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
		_, _ = w.Write(reply) // Discord has gone; there is nobody to tell
	}
}

// authenticate returns the body of a request from Discord and status 200, or
// the status to refuse the request with. It reads nothing that the headers rule out.
func (h *handler) authenticate(w http.ResponseWriter, r *http.Request) (body []byte, status int) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, http.StatusMethodNotAllowed
	}
	if r.ContentLength > MaxBody {
		return nil, http.StatusRequestEntityTooLarge
	}
	timestamp := r.Header.Get("X-Signature-Timestamp")
	signature, ok := parseSignature(r.Header.Get("X-Signature-Ed25519"))
	if !ok || !fresh(timestamp, h.now()) {
		return nil, http.StatusUnauthorized
	}

	// The body is read in behind the timestamp, as that is what Discord signs.
	var signed bytes.Buffer
	signed.Grow(len(timestamp) + int(min(max(r.ContentLength, 0), trustedLength)) + bytes.MinRead)
	signed.WriteString(timestamp)
	if _, err := signed.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBody)); err != nil {
		if tooLarge := new(*http.MaxBytesError); errors.As(err, tooLarge) {
			return nil, http.StatusRequestEntityTooLarge
		}
		return nil, http.StatusBadRequest
	}
	if !ed25519.Verify(h.key, signed.Bytes(), signature) {
		return nil, http.StatusUnauthorized
	}
	return signed.Bytes()[len(timestamp):], http.StatusOK
}

func (h *handler) answer(ctx context.Context, body []byte) ([]byte, error) {
	// What has a custom ID is no PING, which spares clicks a pass through the decoder.
	if !bytes.Contains(body, []byte(`"custom_id":`)) {
		var interaction struct {
			Type discord.InteractionType `json:"type"`
		}
		if codec.Unmarshal(body, &interaction) != nil {
			return nil, ErrMalformed
		}
		if interaction.Type == discord.InteractionTypePing {
			return []byte(`{"type":1}`), nil
		}
	}
	return h.serve(ctx, body)
}

func refuse(w http.ResponseWriter, status int) {
	http.Error(w, http.StatusText(status), status)
}
