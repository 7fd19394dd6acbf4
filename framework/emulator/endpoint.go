package emulator

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

func newCourier() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 5 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// SetInteractionsURL has interactions posted to a URL, signed, instead of sent over the gateway; "" switches back.
// Acts then return before the bot has them. An error status or a failed connection fails the interaction
// at once, with no retry.
func (d *Discord) SetInteractionsURL(url string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.endpoint = url
}

// VerifyInteractionsURL tests a URL as the developer portal does before saving it: a PING must get a PONG,
// and one with a bad signature 401.
func (d *Discord) VerifyInteractionsURL(ctx context.Context, url string) error {
	d.mu.Lock()
	id := d.newID()
	d.mu.Unlock()
	ping := encode(object{"id": id, "application_id": d.bot.ID, "type": 1, "token": newToken(id), "version": 1, "user": d.owner.wire(), "entitlements": []object{}})
	answer, err := d.postSigned(ctx, url, ping, ping)
	if err != nil {
		return err
	}
	var pong struct {
		Type int `json:"type"`
	}
	if answer.status != http.StatusOK || !strings.HasPrefix(answer.contentType, "application/json") || json.Unmarshal(answer.body, &pong) != nil || pong.Type != 1 {
		return fmt.Errorf("a PING was answered with %d %q instead of a PONG in JSON", answer.status, answer.body)
	}
	if answer, err = d.postSigned(ctx, url, ping, nil); err != nil {
		return err
	}
	if answer.status != http.StatusUnauthorized {
		return fmt.Errorf("a bad signature was answered with %d instead of 401", answer.status)
	}
	return nil
}

type endpointAnswer struct {
	status      int
	contentType string
	body        []byte
}

// postSigned sends body with a signature over signed.
func (d *Discord) postSigned(ctx context.Context, url string, body, signed []byte) (endpointAnswer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return endpointAnswer{}, err
	}
	stamp := strconv.FormatInt(d.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Discord-Interactions/1.0 (+https://discord.com)")
	request.Header.Set("X-Signature-Timestamp", stamp)
	request.Header.Set("X-Signature-Ed25519", hex.EncodeToString(ed25519.Sign(d.signingKey, append([]byte(stamp), signed...))))
	response, err := d.courier.Do(request)
	if err != nil {
		return endpointAnswer{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxRequestSize+1))
	return endpointAnswer{response.StatusCode, response.Header.Get("Content-Type"), data}, err
}

func (i *Interaction) deliverTo(url string) {
	d := i.d
	ctx, cancel := context.WithTimeout(d.running, d.config.Deadline)
	defer cancel()
	answer, err := d.postSigned(ctx, url, i.payload, i.payload)
	switch {
	case ctx.Err() != nil && err != nil:
		err = ErrNoAnswer
	case err != nil:
	case answer.status/100 != 2:
		err = fmt.Errorf("the interactions endpoint answered %d", answer.status)
	case len(answer.body) > 0:
		err = i.answerInline(answer)
	}
	if err != nil {
		d.mu.Lock()
		defer d.unlock()
		i.fail(err)
	}
}

// answerInline treats the HTTP response as a callback.
func (i *Interaction) answerInline(answer endpointAnswer) (err error) {
	d := i.d
	c := &call{interaction: i, log: Request{
		Route: RouteCallback, Method: http.MethodPost, Path: "/interactions/" + i.ID.String() + "/{token}/callback",
		Inline: true, Received: time.Now(),
	}}
	c.readBody(answer.contentType, bytes.NewReader(answer.body))
	d.mu.Lock()
	result := d.run(c, func(*Discord, *call) (any, error) {
		err = i.acknowledge(c)
		return nil, err
	})
	d.unlock()
	d.record(c, result)
	return err
}
