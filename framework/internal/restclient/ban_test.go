package restclient_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

const blocked = `{"code":0,"message":"You are being blocked from accessing our API temporarily"}`

// tooManyUntil answers 429 until the time has passed. header is a list of names and values.
func tooManyUntil(end time.Time, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(50 * time.Millisecond)
		if time.Now().After(end) {
			fine(w, r)
			return
		}
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		reply(http.StatusTooManyRequests, body)(w, r)
	}
}

func TestAnAddressBanHoldsBackEverythingUntilItEnds(t *testing.T) {
	for name, answer := range map[string][]string{
		"no time":           {blocked},
		"a day":             {blocked, "Retry-After", "86000"},
		"a day in the body": {`{"retry_after":86000,"global":true}`, "X-RateLimit-Scope", "global"},
		"a web page":        {`<html>`, "Retry-After", "3"},
	} {
		synctest.Test(t, func(t *testing.T) {
			const senders, lasts = 30, time.Hour
			began := time.Now()
			h := startInMemory(t, tooManyUntil(began.Add(lasts), answer[0], answer[1:]...))
			var all sync.WaitGroup
			for channel := range senders {
				all.Go(func() {
					if _, err := h.api.CreateMessage(snowflake.ID(channel+1), hello); err != nil {
						t.Errorf("%s: %v", name, err)
					}
				})
			}
			time.Sleep(lasts - time.Minute)
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			asked := time.Now()
			for _, err := range []error{h.Banned(ctx), h.respond(t.Context(), helloBack), only(h.api.GetMessage(1, 2, rest.WithCtx(ctx)))} {
				if !errors.Is(err, ratelimit.ErrBanned) || time.Since(asked) > 0 {
					t.Errorf("%s: after %s, got %v", name, time.Since(asked), err)
				}
			}
			all.Wait()
			if probes := len(h.requests) - 2*senders; probes > 15 || time.Since(began) > lasts+11*time.Minute {
				t.Errorf("%s: %d requests tested the ban, and the backlog took %s", name, probes, time.Since(began))
			}
			must(t, h.Banned(t.Context()))
			if log := h.log.String(); strings.Count(log, "level=ERROR") != 1 || strings.Count(log, "no longer blocks") != 1 {
				t.Errorf("%s: want the start and the end logged once each:\n%s", name, log)
			}
		})
	}
}

func TestAnIdleBotLearnsThatItsBanIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := startInMemory(t, tooManyUntil(time.Now().Add(time.Minute), blocked, "Retry-After", "86000"))
		if err := h.respond(t.Context(), helloBack); !restclient.Transient(err) || !strings.Contains(err.Error(), "lasts until") {
			t.Errorf("got %v", err)
		}
		time.Sleep(11 * time.Minute)
		must(t, h.Banned(t.Context()))
	})
}

func TestALongWaitOnOneRouteIsLoggedAndIsNoBan(t *testing.T) {
	for _, answer := range [][]string{{`{"retry_after":600}`, "X-RateLimit-Scope", "shared"}, {`{"retry_after":86000,"code":30034}`}} {
		synctest.Test(t, func(t *testing.T) {
			h := startInMemory(t, tooManyUntil(time.Now().Add(time.Second), answer[0], answer[1:]...))
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			_, err := h.api.CreateMessage(1, hello, rest.WithCtx(ctx))
			if !restclient.Transient(err) || h.Banned(t.Context()) != nil || !strings.Contains(h.log.String(), "a long wait") {
				t.Errorf("%s: got %v, and the log %s", answer[0], err, &h.log)
			}
		})
	}
}
