package restclient_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

var (
	fine         = reply(http.StatusOK, aMessage)
	badGateway   = reply(http.StatusBadGateway, "<html>")
	acknowledged = reply(http.StatusBadRequest, `{"code":40060,"message":"Already acknowledged"}`)
	hello        = discord.MessageCreate{Content: "hi"}
	helloBack    = discord.InteractionResponse{Type: 4, Data: hello}
)

func TestNew(t *testing.T) {
	if id := start(t).ApplicationID(); id != appID {
		t.Errorf("the application is %d", id)
	}
	for _, config := range []restclient.Config{{}, {Token: "sesame"}, {Token: botToken, URL: "localhost:80"}} {
		if _, err := restclient.New(config); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

// failingAt is a network on which one operation always fails.
type failingAt string

func (op failingAt) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, &net.OpError{Op: string(op), Net: "tcp", Err: errors.New("down")}
}

func TestASendThatNeverLeftIsRefused(t *testing.T) {
	for op, want := range map[failingAt]componentstore.Outcome{"dial": componentstore.Refused, "read": componentstore.Unknown} {
		synctest.Test(t, func(t *testing.T) {
			h := startInMemory(t)
			h.UseTransport(op)
			if _, err := h.api.CreateMessage(5, hello.AddActionRow(discord.NewPrimaryButton("Tap", "id"))); err == nil || h.outcome != want {
				t.Errorf("%s: got %v and outcome %d, want an error and %d", op, err, h.outcome, want)
			}
		})
	}
}

func TestRequestOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, began := startInMemory(t), time.Now()
		message, err := h.api.GetMessage(5, 77, rest.WithReason("a é"), rest.WithHeader("X-Own", "1"),
			rest.WithQueryParam("q", 2), rest.WithDelay(time.Minute), rest.WithCheck(func() bool { return true }))
		must(t, err)
		sent := h.last()
		got := []string{message.ID.String(), sent.URL.RequestURI(), sent.Header.Get("X-Audit-Log-Reason"), sent.Header.Get("X-Own"),
			sent.Header.Get("Authorization"), sent.UserAgent()[:12], time.Since(began).String()}
		want := []string{"77", "/api/v10/channels/5/messages/77?q=2", "a %C3%A9", "1", "Bot " + botToken, "DiscordBot (", "1m0s"}
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}

		must(t, only(h.api.GetMessage(5, 77, rest.WithToken(discord.TokenTypeBearer, "other"))))
		if got := h.last().Header.Get("Authorization"); got != "Bearer other" {
			t.Errorf("authorized with %s", got)
		}
		if _, err := h.api.GetMessage(5, 77, rest.WithCheck(func() bool { return false })); !errors.Is(err, discord.ErrCheckFailed) {
			t.Errorf("a failed check: %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := h.api.GetMessage(5, 77, rest.WithCtx(ctx)); !errors.Is(err, context.Canceled) || restclient.Transient(err) {
			t.Errorf("a cancelled context: %v", err)
		}
		h.want(t, "GET", "GET")
	})
}

func TestDisgosPathsAreMended(t *testing.T) {
	h := start(t)
	must(t, h.api.AddReaction(5, 77, "#️⃣"))
	must(t, h.Do(rest.GetGlobalCommand.Compile(nil, appID, 1), nil, nil))
	for i, want := range []string{"/api/v10/channels/5/messages/77/reactions/#️⃣/@me", "/api/v10/applications/4242/commands/1"} {
		if got := h.requests[i].URL.Path; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlySafeRequestsAreRepeated(t *testing.T) {
	upload := discord.MessageUpdate{Files: []*discord.File{discord.NewFile("a", "", strings.NewReader("x"))}}
	nonced := discord.MessageCreate{Content: "hi", Nonce: "n", EnforceNonce: true}
	for name, c := range map[string]struct {
		send     func(*harness) error
		repeated bool
	}{
		"GET":                   {func(h *harness) error { return only(h.api.GetMessage(5, 77)) }, true},
		"PUT":                   {func(h *harness) error { return h.api.AddMemberRole(3, 6, 7) }, true},
		"PATCH":                 {func(h *harness) error { return only(h.api.UpdateMessage(5, 77, asEdit(hello))) }, true},
		"PATCH that adds files": {func(h *harness) error { return only(h.api.UpdateMessage(5, 77, upload)) }, false},
		"POST":                  {func(h *harness) error { return only(h.api.CreateMessage(5, hello)) }, false},
		"POST with a nonce":     {func(h *harness) error { return only(h.api.CreateMessage(5, nonced)) }, true},
		"follow-up with one":    {func(h *harness) error { return only(h.api.CreateFollowupMessage(appID, pathToken, nonced)) }, false},
		"callback":              {func(h *harness) error { return h.respond(t.Context(), helloBack) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, failure := range []http.HandlerFunc{badGateway, hangUp} {
				h := start(t, failure, fine)
				err := c.send(h)
				method := h.last().Method
				if c.repeated {
					must(t, err)
					h.want(t, method, method)
				} else if h.want(t, method); !restclient.Transient(err) {
					t.Errorf("got %v", err)
				}
			}
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, began := startInMemory(t, badGateway), time.Now()
		_, err := h.api.GetMessage(5, 77)
		if took := time.Since(began); !restclient.Transient(err) || took < 750*time.Millisecond || took > 1500*time.Millisecond {
			t.Errorf("got %v after %v", err, took)
		}
		h.want(t, "GET", "GET", "GET", "GET", "GET")

		h = startInMemory(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(3 * time.Second)
			badGateway(w, r)
		})
		if err := h.respond(t.Context(), helloBack); !restclient.Transient(err) {
			t.Errorf("a late callback: %v", err)
		}
		h.want(t, "POST")

		h, began = startInMemory(t, hang), time.Now()
		if _, err := h.api.CreateMessage(5, hello); !restclient.Transient(err) || time.Since(began) != 20*time.Second {
			t.Errorf("a silent server: %v after %v", err, time.Since(began))
		}
	})
}

func TestLostAnswers(t *testing.T) {
	h := start(t, hangUp, acknowledged, fine)
	must(t, h.respond(t.Context(), discord.InteractionResponse{Type: 4, Data: withButton("hi")}))
	h.want(t, "commit [id]", "POST", "POST", "GET", "bind [id] to 3/5/77 with token")

	h = start(t, hangUp, reply(http.StatusNotFound, `{"code":10008}`))
	must(t, h.api.DeleteMessage(5, 77))
	h.want(t, "DELETE", "DELETE", "revoke [77]")

	if err := start(t, acknowledged).respond(t.Context(), helloBack); !rest.IsJSONErrorCode(err, 40060) {
		t.Errorf("a real second acknowledgement: %v", err)
	}
}

func Test429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slowDown := reply(http.StatusTooManyRequests, `{"retry_after":0.9,"global":true}`)
		h, began := startInMemory(t, append(slices.Repeat([]http.HandlerFunc{slowDown}, 20), fine)...), time.Now()
		must(t, only(h.api.CreateMessage(5, hello)))
		if took := time.Since(began).Round(100 * time.Millisecond); took != 18*time.Second {
			t.Errorf("twenty waits took %v", took)
		}

		h, began = startInMemory(t, slowDown), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second/2)
		defer cancel()
		_, err := h.api.CreateMessage(5, hello, rest.WithCtx(ctx))
		if _, ok := errors.AsType[*rest.Error](err); !ok || !restclient.Transient(err) || time.Since(began) != 0 {
			t.Errorf("a wait past the deadline: %v after %v", err, time.Since(began))
		}
		h.want(t, "POST", "limited global")

		h, began = startInMemory(t, slowDown), time.Now()
		if err := h.respond(t.Context(), helloBack); !restclient.Transient(err) || time.Since(began).Round(100*time.Millisecond) != 2700*time.Millisecond {
			t.Errorf("a callback: %v after %v", err, time.Since(began))
		}
	})
}

func TestWhatSharesALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := startInMemory(t, func(w http.ResponseWriter, r *http.Request) {
			for name, value := range map[string]string{"Bucket": "b", "Limit": "1", "Remaining": "0", "Reset-After": "0.9"} {
				w.Header().Set("X-RateLimit-"+name, value)
			}
			fine(w, r)
		})
		began := time.Now()
		for i := range 100 {
			must(t, only(h.api.CreateFollowupMessage(appID, fmt.Sprint(pathToken, i), hello)))
		}
		must(t, only(h.api.CreateMessage(5, hello)))
		must(t, only(h.api.CreateMessage(6, hello)))
		if time.Since(began) != 0 {
			t.Errorf("unrelated requests waited %v", time.Since(began))
		}
		endpoint := rest.CreateMessage.Compile(nil, 5)
		must(t, h.RateLimiter().Wait(t.Context(), endpoint))
		must(t, h.RateLimiter().Unlock(endpoint, nil))
		if took := time.Since(began).Round(10 * time.Millisecond); took != 900*time.Millisecond {
			t.Errorf("the same channel waited %v", took)
		}

		h, began = startInMemory(t), time.Now()
		for range 41 {
			must(t, only(h.api.CreateMessage(5, hello, rest.WithCtx(restclient.Bulk(t.Context())))))
		}
		if time.Since(began) != time.Second {
			t.Errorf("41 bulk requests took %v", time.Since(began))
		}
	})
}

func Test401(t *testing.T) {
	rejected := reply(http.StatusUnauthorized, `{"code":0,"message":"401: Unauthorized"}`)
	h := start(t, reply(http.StatusUnauthorized, `{"code":50027}`), rejected, rejected, fine)
	if _, err := h.api.CreateFollowupMessage(appID, pathToken, hello); !rest.IsJSONErrorCode(err, 50027) {
		t.Errorf("an expired interaction: %v", err)
	}
	if only(h.api.GetMessage(5, 77, rest.WithToken(discord.TokenTypeBearer, "other"))) == nil {
		t.Error("another's bad token was accepted")
	}
	for range 10 {
		_, err := h.api.GetMessage(5, 77)
		if e, ok := errors.AsType[*rest.Error](err); !ok || e.Response.StatusCode != http.StatusUnauthorized {
			t.Errorf("a bad bot token: %v", err)
		}
	}
	must(t, h.respond(t.Context(), helloBack))
	h.want(t, "POST", "GET", "GET", "unauthorized", "POST")
}

func Test403SlowsOnlyWhatWasRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		forbidden := true
		h := startInMemory(t, func(w http.ResponseWriter, r *http.Request) {
			if forbidden && strings.HasSuffix(r.URL.Path, "/roles/1") {
				reply(http.StatusForbidden, `{"code":50013}`)(w, r)
			}
		})
		began := time.Now()
		for member := range snowflake.ID(8) {
			if err := h.api.AddMemberRole(3, member, 1); !rest.IsJSONErrorCode(err, 50013) {
				t.Errorf("got %v", err)
			}
			must(t, h.api.AddMemberRole(3, member, 2))
		}
		forbidden = false
		must(t, h.api.AddMemberRole(3, 6, 1))
		must(t, h.api.AddMemberRole(3, 7, 1))
		if took := time.Since(began); took != 4*time.Second {
			t.Errorf("took %v, want a second for each of four probes", took)
		}
	})
}

func TestErrorsHoldNoToken(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		reply(http.StatusBadRequest, fmt.Sprintf(`{"code":1,"message":"%s %s"}`, r.URL, r.Header.Get("Authorization")))(w, r)
	}
	for _, answer := range []http.HandlerFunc{echo, hangUp, reply(http.StatusOK, `{"id":"`+pathToken+`"}`)} {
		h := start(t, answer)
		for _, err := range []error{
			only(h.api.CreateFollowupMessage(appID, pathToken, hello)),
			only(h.api.CreateFollowupMessage(appID, pathToken+"%zz", hello)),
			only(h.api.CreateWebhookMessage(8, pathToken, discord.WebhookMessageCreate{Content: botToken},
				rest.CreateWebhookMessageParams{Wait: true}, rest.WithToken(discord.TokenTypeBot, botToken))),
		} {
			dump := fmt.Sprintf("%v %#v %s", err, err, &h.log)
			if e, ok := errors.AsType[*rest.Error](err); ok {
				dump += fmt.Sprintf("%+v %+v %s %s", e.Request, e.Response.Request, e.RqBody, e.RsBody)
			}
			if err == nil || strings.Contains(dump, pathToken) || strings.Contains(dump, botToken) {
				t.Errorf("got %s", dump)
			}
		}
	}
}

func TestRefusedConnectionIsRetriedAndTransient(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(fine)
	server.Close()
	h := &harness{}
	h.connect(t, server.URL)
	attempts := 0
	_, err := h.api.CreateMessage(5, hello, rest.WithCheck(func() bool { attempts++; return attempts < 3 }))
	if _, ok := errors.AsType[*url.Error](err); !ok || !restclient.Transient(err) || attempts != 3 {
		t.Errorf("got %v after %d attempts", err, attempts)
	}
}

func TestFormErrorsOfAnyShapePrint(t *testing.T) {
	for tree, want := range map[string]string{
		`{"content":{"_errors":[{"code":"LONG","message":"too long"}]}}`: "content -> LONG: too long",
		`{"embeds":[{"_errors":"odd"}]}`:                                 `embeds -> 0 -> INVALID: "odd"`,
		`{"a":null,"b":{"_errors":[1]}}`:                                 "b -> INVALID: 1",
		`"text"`:                                                         "text",
		`null`:                                                           "50035: Invalid",
	} {
		h := start(t, reply(http.StatusBadRequest, `{"code":50035,"message":"Invalid","errors":`+tree+`}`))
		_, err := h.api.CreateMessage(5, hello)
		if !rest.IsJSONErrorCode(err, 50035) || !strings.Contains(err.Error(), want) || restclient.Transient(err) {
			t.Errorf("%s: %v", tree, err)
		}
	}
}

func TestClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := startInMemory(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(10 * time.Second)
			fine(w, r)
		})
		results, began := make(chan error), time.Now()
		for range 2 { // one in flight, one waiting behind it
			go func() { results <- only(h.api.CreateMessage(5, hello)) }()
		}
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		h.Close(ctx)
		if err := <-results; err == nil || time.Since(began) != time.Second {
			t.Errorf("the waiting request: %v after %v", err, time.Since(began))
		}
		h.Close(t.Context())
		if err := <-results; err != nil || time.Since(began) != 10*time.Second {
			t.Errorf("the request in flight: %v after %v", err, time.Since(began))
		}
		if h.respond(t.Context(), helloBack) == nil {
			t.Error("a closed client sent a request")
		}
	})
}
