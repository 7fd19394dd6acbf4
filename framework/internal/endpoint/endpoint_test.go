package endpoint_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/endpoint"
)

const (
	click           = `{"type":3,"data":{"custom_id":"a"}}`
	signatureHeader = "X-Signature-Ed25519"
	timestampHeader = "X-Signature-Timestamp"
)

var (
	privateKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
	publicKey  = privateKey.Public().(ed25519.PublicKey)
	present    = time.Unix(1_800_000_000, 0)
)

func clock() time.Time { return present }

func stamp(offset time.Duration) string { return strconv.FormatInt(present.Add(offset).Unix(), 10) }

func sign(timestamp, body string) []byte { return ed25519.Sign(privateKey, []byte(timestamp+body)) }

func request(timestamp, body string, signature []byte) *http.Request {
	r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/interactions", strings.NewReader(body))
	r.Header.Set(timestampHeader, timestamp)
	r.Header.Set(signatureHeader, hex.EncodeToString(signature))
	return r
}

func signedAt(timestamp, body string) *http.Request {
	return request(timestamp, body, sign(timestamp, body))
}

func signed(body string) *http.Request { return signedAt(stamp(0), body) }

func echo(_ context.Context, body []byte) ([]byte, error) { return body, nil }

func respond(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

// malleated returns the other encoding of a signature, with the group's order added to S.
func malleated(signature []byte) []byte {
	order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	result := slices.Clone(signature)
	s := result[32:]
	slices.Reverse(s)
	order.Add(order, new(big.Int).SetBytes(s)).FillBytes(s)
	slices.Reverse(s)
	return result
}

func TestOnlyFreshSignedPostsAreServed(t *testing.T) {
	now := stamp(0)
	get := signed(click)
	get.Method = http.MethodGet
	notHex := signed(click)
	notHex.Header.Set(signatureHeader, strings.Repeat("z", 128))
	largest := click + strings.Repeat(" ", endpoint.MaxBody-len(click))
	for name, c := range map[string]struct {
		request *http.Request
		status  int
	}{
		"click":              {signed(click), 200},
		"command":            {signed(`{"type":2,"data":{"type":1}}`), 200},
		"unknown type":       {signed(`{"type":99}`), 200},
		"largest body":       {signed(largest), 200},
		"five minutes old":   {signedAt(stamp(-5*time.Minute), click), 200},
		"five minutes ahead": {signedAt(stamp(5*time.Minute), click), 200},
		"too old":            {signedAt(stamp(-301*time.Second), click), 401},
		"too far ahead":      {signedAt(stamp(301*time.Second), click), 401},
		"end of time":        {signedAt("9223372036854775807", click), 401},
		"no timestamp":       {signedAt("", click), 401},
		"other timestamp":    {request(now, click, sign(stamp(time.Second), click)), 401},
		"other body":         {request(now, click+" ", sign(now, click)), 401},
		"no signature":       {request(now, click, nil), 401},
		"short signature":    {request(now, click, sign(now, click)[:63]), 401},
		"malleated":          {request(now, click, malleated(sign(now, click))), 401},
		"not hexadecimal":    {notHex, 401},
		"forged ping":        {request(now, `{"type":1}`, sign(now, click)), 401},
		"broken JSON":        {signed(`{"type":`), 400},
		"empty":              {signed(``), 400},
		"GET":                {get, 405},
	} {
		served := false
		w := respond(endpoint.New(publicKey, clock, func(context.Context, []byte) ([]byte, error) {
			served = true
			return []byte(`{}`), nil
		}), c.request)
		if w.Code != c.status || served != (c.status == 200) {
			t.Errorf("%s: status %d, served %v; want %d", name, w.Code, served, c.status)
		}
	}
}

func TestPingIsAnsweredWithoutServe(t *testing.T) {
	for _, ping := range []string{`{"type":1}`, `{ "data": {}, "user": {"global_name": "\"custom_id\":"}, "type": 1 }`} {
		w := respond(endpoint.New(publicKey, clock, nil), signed(ping))
		if w.Code != 200 || w.Body.String() != `{"type":1}` || w.Header().Get("Content-Type") != "application/json" {
			t.Errorf("%s: got %d %v %s", ping, w.Code, w.Header(), w.Body)
		}
	}
}

func TestServeDecidesTheResponse(t *testing.T) {
	for _, c := range []struct {
		reply  []byte
		err    error
		status int
		body   string
	}{
		{[]byte(`{"type":6}`), nil, 200, `{"type":6}`},
		{nil, nil, 202, ""},
		{nil, fmt.Errorf("secret: %w", endpoint.ErrMalformed), 400, "Bad Request\n"},
		{nil, errors.New("secret"), 503, "Service Unavailable\n"},
	} {
		w := respond(endpoint.New(publicKey, clock, func(context.Context, []byte) ([]byte, error) { return c.reply, c.err }), signed(click))
		if w.Code != c.status || w.Body.String() != c.body {
			t.Errorf("got %d %q, want %d %q", w.Code, w.Body, c.status, c.body)
		}
	}
}

// endless is a body that never ends, and counts what has been read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestOversizedBodiesAreNotRead(t *testing.T) {
	for length, mayRead := range map[int64]int{endpoint.MaxBody + 1: 0, -1: endpoint.MaxBody + 1} {
		r, body := signed(click), new(endless)
		r.ContentLength, r.Body = length, io.NopCloser(body)
		if w := respond(endpoint.New(publicKey, clock, echo), r); w.Code != 413 || body.read > mayRead {
			t.Errorf("Content-Length %d: status %d after reading %d bytes", length, w.Code, body.read)
		}
	}
}

func TestAKeyOfTheWrongLengthIsExplained(t *testing.T) {
	for _, key := range []ed25519.PublicKey{nil, publicKey[:31], ed25519.PublicKey(privateKey)} {
		w := respond(endpoint.New(key, clock, echo), signed(click))
		if w.Code != 500 || !strings.Contains(w.Body.String(), "DISCORD_PUBLIC_KEY") {
			t.Errorf("%d bytes: got %d %q", len(key), w.Code, w.Body)
		}
	}
}

func TestAPlaceholderKeyVerifiesNothing(t *testing.T) {
	key, signature := make(ed25519.PublicKey, ed25519.PublicKeySize), make([]byte, ed25519.SignatureSize)
	body := click
	for !ed25519.Verify(key, []byte(stamp(0)+body), signature) {
		body += " "
	}
	if w := respond(endpoint.New(key, clock, echo), request(stamp(0), body, signature)); w.Code != 500 {
		t.Errorf("status %d for a signature that needs no private key", w.Code)
	}
}

// The signature is a true one with flips applied, so that both answers occur.
func FuzzEndpoint(f *testing.F) {
	f.Add(stamp(0), click, []byte{})
	f.Add(stamp(0), `{"type":1}`, []byte{})
	f.Add(stamp(0), `{"type":"1"}`, []byte{})
	f.Add(stamp(time.Hour), click, []byte{})
	f.Add("-0x1", "\x00", []byte{})
	for bit := range ed25519.SignatureSize * 8 {
		f.Add(stamp(0), click, append(make([]byte, bit/8), 1<<(bit%8)))
	}
	handler := endpoint.New(publicKey, clock, echo)
	f.Fuzz(func(t *testing.T, timestamp, body string, flips []byte) {
		signature := sign(timestamp, body)
		for i, flip := range flips {
			signature[i%len(signature)] ^= flip
		}
		seconds, err := strconv.ParseFloat(timestamp, 64)
		fresh := err == nil && strings.Trim(timestamp, "+0123456789") == "" &&
			seconds >= float64(present.Unix()-300) && seconds <= float64(present.Unix()+300)
		authentic := fresh && ed25519.Verify(publicKey, []byte(timestamp+body), signature)

		w := respond(handler, request(timestamp, body, signature))
		var head struct{ Type int }
		readable := json.Unmarshal([]byte(body), &head) == nil
		switch {
		case !authentic && w.Code == 401:
		case authentic && w.Code == 400 && !readable:
		case authentic && w.Code == 200 && w.Body.String() == body:
		case authentic && w.Code == 200 && w.Body.String() == `{"type":1}` && head.Type == 1:
		default:
			t.Errorf("authentic = %v, but got %d %q", authentic, w.Code, w.Body)
		}
	})
}

func BenchmarkClick(b *testing.B) {
	body := click + strings.Repeat(" ", 3000)
	handler := endpoint.New(publicKey, clock, func(context.Context, []byte) ([]byte, error) { return nil, nil })
	r := signed(body)
	for b.Loop() {
		r.Body = io.NopCloser(strings.NewReader(body))
		if w := respond(handler, r); w.Code != 202 {
			b.Fatal(w.Code)
		}
	}
}
