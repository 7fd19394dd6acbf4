package loopback

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/gorilla/websocket"
)

const apiPath = "/api/v10"

// mayReadMessages is the application's flag for the Message Content intent.
const mayReadMessages = "262144"

func (d *Discord) serve(w http.ResponseWriter, r *http.Request) {
	if websocket.IsWebSocketUpgrade(r) {
		d.serveGateway(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if d.Remote {
		time.Sleep(Latency)
	}
	switch reply, err := d.route(r, body); {
	case err != nil:
		d.noteFault(fmt.Errorf("%s %.60s with %.200q: %w", r.Method, r.URL.Path, body, err))
		w.WriteHeader(http.StatusBadRequest)
	case reply == "":
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	}
}

func (d *Discord) route(r *http.Request, body []byte) (reply string, err error) {
	path := strings.Split(strings.TrimPrefix(r.URL.Path, apiPath+"/"), "/")
	switch {
	case path[0] == "interactions" && len(path) == 4:
		return d.callback(idInToken(path[2]), body, strings.Contains(r.URL.RawQuery, "with_response=true"))
	case path[0] == "webhooks" && len(path) >= 3:
		return d.afterDefer(idInToken(path[2]), body)
	case path[0] == "gateway":
		d.Counts.Callers.Add(1)
		return fmt.Sprintf(`{"url":%q,"shards":%d,"session_start_limit":`+
			`{"total":1000,"remaining":1000,"reset_after":86400000,"max_concurrency":%[2]d}}`, d.gatewayURL(), d.Shards), nil
	case path[len(path)-1] == "@me" && path[0] == "applications":
		return `{"id":"` + applicationID + `","name":"bench","flags":` + mayReadMessages + `,"bot":` + botUser + `,"owner":` + messageAuthor + `}`, nil
	case path[len(path)-1] == "commands":
		d.mu.Lock()
		defer d.mu.Unlock()
		if r.Method == http.MethodPut {
			d.commands = body
		}
		return string(d.commands), nil
	}
	return "", errors.New("the route is not covered")
}

func (d *Discord) callback(id uint64, body []byte, withResponse bool) (reply string, err error) {
	var answer Answer
	if err := json.Unmarshal(body, &answer); err != nil {
		return "", err
	}
	guild, err := d.accept(id, answer, true)
	if err != nil || !withResponse {
		return "", err
	}
	return fmt.Sprintf(`{"interaction":{"id":"%[1]d","type":2,"response_message_id":"%[1]d"},"resource":{"type":%d,"message":%s}}`,
		id, answer.Type, d.Shown(id, guild, answer.Data)), nil
}

func (d *Discord) afterDefer(id uint64, body []byte) (reply string, err error) {
	answer := Answer{Type: NewMessage}
	if err := json.Unmarshal(body, &answer.Data); err != nil {
		return "", err
	}
	guild, err := d.accept(id, answer, false)
	return d.Shown(id, guild, answer.Data), err
}
