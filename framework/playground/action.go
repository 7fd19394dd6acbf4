package playground

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// largestRequest has room for ten files of 20 MiB in base64.
const largestRequest = 280 << 20

// routeActions serves what users do, and the shaping of their guild.
func (s *server) routeActions(mux *http.ServeMux) {
	for name, handler := range map[string]http.Handler{
		"command":   action(s.runCommand),
		"component": action(s.useComponent),
		"modal":     action(s.submitModal),

		"message": deed(s.postMessage),
		"edit":    deed(s.editMessage),
		"delete":  deed(s.deleteMessage),
		"react":   deed(s.react),
		"pin":     deed(s.pin),
		"vote":    deed(s.vote),
		"thread":  action(s.startThread),
		"archive": deed(s.archiveThread),

		"join":   deed(s.joinGuild),
		"leave":  deed(s.leaveGuild),
		"voice":  deed(s.moveVoice),
		"dms":    deed(s.allowDMs),
		"person": deed(s.savePerson),

		"channel":        action(s.saveChannel),
		"overwrite":      deed(s.saveOverwrite),
		"delete-channel": deed(func(r target) error { return s.discord.DeleteChannel(r.ID) }),
		"role":           deed(s.saveRole),
		"delete-role":    deed(func(r target) error { return s.discord.DeleteRole(s.guildID, r.ID) }),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
}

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

// deed is an action that is over at once and has no result.
func deed[Request any](do func(Request) error) http.Handler {
	return action(func(_ context.Context, r Request) (struct{}, error) { return struct{}{}, do(r) })
}

// target names the channel, role or user that a request is about. Zero asks for a new one.
type target struct {
	ID emulator.ID `json:"id"`
}

// view is who is acting, and in which channel.
type view struct {
	User    emulator.ID `json:"user"`
	Channel emulator.ID `json:"channel"`
}

func (s *server) client(v view) emulator.Client { return s.discord.As(v.User, v.Channel) }
