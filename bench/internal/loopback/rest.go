package loopback

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	json "github.com/goccy/go-json"
)

const apiPath = "/api/v10"

func (d *Discord) acceptREST() {
	for {
		conn, err := d.rest.Accept()
		if err != nil {
			return
		}
		go d.serveREST(conn)
	}
}

// serveREST does without http.Server, whose second goroutine per request would double the cost.
func (d *Discord) serveREST(conn net.Conn) {
	defer conn.Close()
	in, out := bufio.NewReader(conn), bufio.NewWriter(conn)
	var body bytes.Buffer
	for {
		request, err := http.ReadRequest(in)
		if err != nil {
			return
		}
		body.Reset()
		if _, err := body.ReadFrom(request.Body); err != nil {
			return
		}
		switch reply, err := d.route(request, body.Bytes()); {
		case err != nil:
			d.noteFault(fmt.Errorf("%s %.60s with %.200q: %w", request.Method, request.URL.Path, body.Bytes(), err))
			fmt.Fprint(out, "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
		case reply == "":
			fmt.Fprint(out, "HTTP/1.1 204 No Content\r\n\r\n")
		default:
			fmt.Fprintf(out, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(reply), reply)
		}
		if out.Flush() != nil {
			return
		}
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
		return fmt.Sprintf(`{"url":%q,"shards":1,"session_start_limit":`+
			`{"total":1000,"remaining":1000,"reset_after":86400000,"max_concurrency":1}}`, d.gatewayURL()), nil
	case path[len(path)-1] == "@me" && path[0] == "applications":
		return `{"id":"` + applicationID + `","name":"bench","flags":0,"bot":` + botUser + `,"owner":` + messageAuthor + `}`, nil
	case path[len(path)-1] == "commands":
		d.mu.Lock()
		defer d.mu.Unlock()
		if r.Method == http.MethodPut {
			d.commands = bytes.Clone(body)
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
		id, answer.Type, Shown(id, guild, answer.Data)), nil
}

func (d *Discord) afterDefer(id uint64, body []byte) (reply string, err error) {
	answer := Answer{Type: NewMessage}
	if err := json.Unmarshal(body, &answer.Data); err != nil {
		return "", err
	}
	guild, err := d.accept(id, answer, false)
	return Shown(id, guild, answer.Data), err
}
