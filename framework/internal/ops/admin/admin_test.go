package admin_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/admin"
)

func want(t *testing.T, health *admin.Health, path, text string) {
	t.Helper()
	response := httptest.NewRecorder()
	admin.Handler(health, http.NotFoundHandler()).ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	if (response.Code == http.StatusOK) != (text == "ok") || !strings.Contains(response.Body.String(), text) {
		t.Errorf("%s answers %d %q, want %q", path, response.Code, response.Body, text)
	}
}

func TestALifetime(t *testing.T) {
	var health admin.Health
	want(t, &health, "/readyz", "starting")
	var trouble error
	health.Start(func(context.Context) error { return trouble })
	want(t, &health, "/readyz", "ok")
	trouble = errors.New("lost postgres://bot:hunter2@db/bot")
	want(t, &health, "/readyz", "lost postgres://bot:REDACTED@db/bot")
	health.Stop()
	want(t, &health, "/readyz", "stopping")
	want(t, &health, "/healthz", "ok")
	health.Fail()
	want(t, &health, "/healthz", "failure")
}

func TestProbesShareACheckThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var health admin.Health
		calls, release := 0, make(chan struct{})
		health.Start(func(context.Context) error { calls++; <-release; return nil })
		var probes sync.WaitGroup
		for range 10 {
			probes.Go(func() { want(t, &health, "/readyz", "timed out") })
		}
		probes.Wait()
		close(release)
		if synctest.Wait(); calls != 1 {
			t.Errorf("%d checks, want 1", calls)
		}
		want(t, &health, "/readyz", "ok")
	})
}

func TestTolerate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var up bool
		check := admin.Tolerate(30*time.Second, func(context.Context) error {
			if up {
				return nil
			}
			return errors.New("down")
		})
		for i, step := range []struct {
			after    time.Duration
			up, pass bool
		}{
			{0, false, false}, // it has never worked
			{time.Second, true, true},
			{time.Hour, false, true},
			{29 * time.Second, false, true},
			{time.Second, false, false},
			{time.Second, true, true},
			{time.Second, false, true},
		} {
			time.Sleep(step.after)
			up = step.up
			if err := check(t.Context()); (err == nil) != step.pass {
				t.Errorf("step %d: %v", i, err)
			}
		}
	})
}
