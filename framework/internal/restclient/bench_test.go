package restclient_test

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

type noNetwork struct{ http.Response }

func (n *noNetwork) RoundTrip(*http.Request) (*http.Response, error) { return &n.Response, nil }

// BenchmarkReply measures the answer to a click: alone, and with a loopback server that runs in the same process.
func BenchmarkReply(b *testing.B) {
	server := httptest.NewServer(reply(http.StatusNoContent, ""))
	defer server.Close()
	response := discord.InteractionResponse{Type: 4, Data: discord.MessageCreate{Content: "The butler did it.", Flags: discord.MessageFlagEphemeral}}
	for _, network := range []string{"none", "loopback"} {
		b.Run(network, func(b *testing.B) {
			client, err := restclient.New(restclient.Config{Token: botToken, URL: server.URL})
			must(b, err)
			defer client.Close(b.Context())
			if network == "none" {
				client.UseTransport(&noNetwork{http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}})
			}
			b.ReportAllocs()
			for b.Loop() {
				body, err := client.Prepare(b.Context(), response)
				if err == nil {
					err = client.Respond(b.Context(), click, body)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkPrepare25Buttons(b *testing.B) {
	client, err := restclient.New(restclient.Config{Token: botToken, URL: "http://127.0.0.1"})
	must(b, err)
	var message discord.MessageCreate
	for row := range 5 {
		var buttons []discord.InteractiveComponent
		for i := range 5 {
			buttons = append(buttons, discord.NewPrimaryButton("Go", "0193b4c2-7e1a-7c3d-9f00-1a2b3c4d5e"+strconv.Itoa(10*row+i)))
		}
		message = message.AddActionRow(buttons...)
	}
	b.ReportAllocs()
	for b.Loop() {
		must(b, only(client.Prepare(b.Context(), message)))
	}
}
