package playground

import (
	"net/http"
	"net/url"
)

// pagePolicy lets the page load only its own files, and bars scripts from parsing strings as HTML.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard keeps other web sites out. Host stops one that points its own name at loopback, and
// Origin one that sends requests or opens a WebSocket across sites.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")

		if host := (&url.URL{Host: r.Host}).Hostname(); !isLoopback(host) {
			http.Error(w, "The playground answers only to a loopback Host, such as 127.0.0.1.", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
			http.Error(w, "The playground answers only to its own Origin.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
