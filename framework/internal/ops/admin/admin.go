// Package admin answers those who watch a bot: /healthz, /readyz and /metrics.
package admin

import (
	"fmt"
	"net/http"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
)

// Handler serves the three paths. A check that fails gives 503 and its reason.
func Handler(health *Health, metrics http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, health.alive()) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) { answer(w, health.ready()) })
	mux.Handle("GET /metrics", metrics)
	return mux
}

func answer(w http.ResponseWriter, trouble error) {
	w.Header().Set("Cache-Control", "no-store")
	if trouble != nil {
		http.Error(w, redact.String(trouble.Error()), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
