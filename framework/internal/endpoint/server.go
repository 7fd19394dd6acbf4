package endpoint

import (
	"net/http"
	"time"
)

// Server returns a server for handler that drops slow clients. Discord waits
// three seconds for an answer, so none of the limits can cut off a live request.
func Server(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      15 * time.Second,
		// Longer than load balancers keep an idle connection by default, so
		// that they do not send a request down one that is being closed.
		IdleTimeout:    11 * time.Minute,
		MaxHeaderBytes: 32 << 10,
	}
}
