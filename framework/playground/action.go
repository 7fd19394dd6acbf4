package playground

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// largestRequest has room for ten files of 10 MiB in base64.
const largestRequest = 140 << 20

// action serves a JSON request from the page. An error's text is shown to the user.
func action[Request, Response any](do func(context.Context, Request) (Response, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestRequest)).Decode(&request); err != nil {
			http.Error(w, "The request is not valid: "+err.Error(), http.StatusBadRequest)
			return
		}
		response, err := do(r.Context(), request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(response) // the page may be gone
	})
}

// view is who is acting, and in which channel.
type view struct {
	User    emulator.ID `json:"user"`
	Channel emulator.ID `json:"channel"`
}

func (s *server) client(v view) emulator.Client { return s.discord.As(v.User, v.Channel) }
