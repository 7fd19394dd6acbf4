package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func register(in instance, page tab, commands string) {
	page.Helper()
	application := script[string](page, `return find("#bot button").dataset.key`)
	if got := in.asBot(page, http.MethodPut, "/applications/"+application+"/commands", commands); got.status != http.StatusOK {
		page.Fatalf("registering %s: %+v", commands, got)
	}
}

func registerHello(in instance, page tab) {
	page.Helper()
	register(in, page, `[{"name":"hello","description":"Say hello"}]`)
}

// The bot here speaks Discord's protocol directly, and knows only what the playground printed.
func TestOutsideBotConnectsWithThePrintedSettings(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	registerHello(in, page)

	socket, handshake, err := websocket.DefaultDialer.Dial(in.setting(t, "DISCORD_GATEWAY_URL")+"?v=10&encoding=json", nil)
	must(err)
	defer handshake.Body.Close()
	defer socket.Close()
	must(socket.SetReadDeadline(time.Now().Add(time.Minute)))
	identify := `{"op":2,"d":{"token":%q,"intents":1,"properties":{"os":"any","browser":"test","device":"test"}}}`
	must(socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, identify, in.setting(t, "DISCORD_TOKEN"))))
	page.see("#bot", "Online")

	page.click(".suggestion", "/hello")
	var event struct {
		T string
		D struct{ ID, Token string }
	}
	for event.T != "INTERACTION_CREATE" {
		must(socket.ReadJSON(&event))
	}
	in.asBot(t, http.MethodPost, "/interactions/"+event.D.ID+"/"+event.D.Token+"/callback", `{"type":4,"data":{"content":"Hello from outside"}}`)
	page.see(".message", "Hello from outside")
}

func TestNoBotAnswers(t *testing.T) {
	t.Parallel()
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	page.see("#welcome", "DISCORD_API_URL="+in.setting(t, "DISCORD_API_URL"))
	page.see("#bot", "Waiting for a bot")
	page.gone("#toolbar button", "Restart bot")

	registerHello(in, page)
	postAsBot(in, page, `{"components":`+goButton+`}`)
	page.click(".message button", "Go")
	page.click(".suggestion", "/hello")
	page.see(".message", "The application did not respond")
	page.see(".message", "This interaction failed")
	page.see("#interactions", "no answer")
	page.screenshot("failed")

	page.click(".channel", "Buttonwood")
	page.see("#welcome", "Messages with Buttonwood")
	if err := in.stop(); err != nil {
		t.Fatal(err)
	}
	page.see("#banner", "The playground has stopped")
	page.see("#bot", "Offline")
}
