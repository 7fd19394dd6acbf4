package browser_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/gorilla/websocket"
)

func TestInFirefox(t *testing.T) {
	t.Parallel()
	for name, flow := range map[string]func(*testing.T){
		"spoiler":  TestSpoilerOutlivesARestartAndExpiresWhenIdle,
		"keyboard": TestFocusStaysNearAMessage,
		"options":  TestPickerFillsEveryKindOfOption,
		"modal":    TestModal,
		"drafts":   TestADraftIsKept,
		"messages": TestReplyAttachEditAndPin,
		"phone":    TestNarrowWindow,
	} {
		// Only one of Firefox's windows has the focus, so the outer test waits for each flow.
		t.Run(name, func(t *testing.T) { t.Run("flow", flow) })
	}
}

// quietProfile keeps Firefox from updating, reporting, and looking up any host.
const quietProfile = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("app.update.disabledForTesting", true);
user_pref("app.normandy.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("extensions.getAddons.cache.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("dom.push.connection.enabled", false);
`

// firefox is the one Firefox that all tests share, spoken to in WebDriver BiDi, one command at a time.
var firefox struct {
	once   sync.Once
	err    error
	turn   sync.Mutex
	socket *websocket.Conn
	// tests holds whom to tell of a page's exceptions, by browsing context.
	tests sync.Map
}

type object = map[string]any

func startFirefox(path string) error {
	profile, err := os.MkdirTemp("", "firefox-")
	if err != nil {
		return err
	}
	cmd := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	log, err := cmd.StderrPipe()
	if err = errors.Join(err, os.WriteFile(filepath.Join(profile, "user.js"), []byte(quietProfile), 0o600)); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(profile))
	}
	closers <- func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(profile) }

	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return connectFirefox(address)
		}
	}
	return errors.New("Firefox ended before it listened")
}

func connectFirefox(address string) error {
	socket, handshake, err := websocket.DefaultDialer.Dial(address+"/session", nil)
	if err != nil {
		return err
	}
	defer handshake.Body.Close()
	firefox.socket = socket
	return errors.Join(
		tellFirefox("session.new", object{"capabilities": object{}}, nil),
		tellFirefox("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
}

func tellFirefox(method string, params object, result any) error {
	firefox.turn.Lock()
	defer firefox.turn.Unlock()
	socket := firefox.socket
	err := errors.Join(socket.SetReadDeadline(time.Now().Add(2*time.Minute)), socket.WriteJSON(object{"id": 1, "method": method, "params": params}))
	for err == nil {
		var answer struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct {
				Type, Level, Text string
				Source            struct{ Context string }
			}
		}
		err = socket.ReadJSON(&answer)
		switch entry := answer.Params; {
		case answer.Type == "error":
			return fmt.Errorf("%s: %s", method, answer.Message)
		case answer.Type == "success":
			return json.Unmarshal(answer.Result, cmp.Or[any](result, new(any)))
		case entry.Type == "javascript" && entry.Level == "error":
			if tb, ok := firefox.tests.Load(entry.Source.Context); ok {
				tb.(testing.TB).Errorf("the page reported: %s", entry.Text)
			}
		}
	}
	return err
}

type firefoxWindow struct{ Context string }

func newFirefoxWindow(tb testing.TB) window {
	tb.Helper()
	path := findProgram(tb, "firefox-esr", "firefox")
	firefox.once.Do(func() { firefox.err = startFirefox(path) })
	var w firefoxWindow
	err := firefox.err
	if err == nil {
		err = tellFirefox("browsingContext.create", object{"type": "window"}, &w)
	}
	if err != nil {
		tb.Fatal(err)
	}
	firefox.tests.Store(w.Context, tb)
	tb.Cleanup(func() {
		defer firefox.tests.Delete(w.Context)
		if err := w.tell("browsingContext.close", object{}); err != nil {
			tb.Error(err)
		}
	})
	return w
}

func (w firefoxWindow) tell(method string, params object) error {
	params["context"] = w.Context
	return tellFirefox(method, params, nil)
}

func (w firefoxWindow) navigate(url string) error {
	return w.tell("browsingContext.navigate", object{"url": url, "wait": "complete"})
}

func (w firefoxWindow) reload() error {
	return w.tell("browsingContext.reload", object{"wait": "complete"})
}

func (w firefoxWindow) resize(width, height int) error {
	return w.tell("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

type remoteValue struct {
	Value    any
	SharedID string
}

func (w firefoxWindow) run(source string) (remoteValue, error) {
	var answer struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	err := tellFirefox("script.evaluate", object{"expression": source, "target": object{"context": w.Context}, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		err = errors.New(answer.ExceptionDetails.Text)
	}
	return answer.Result, err
}

func (w firefoxWindow) evaluate(source string) (string, error) {
	result, err := w.run(source)
	return fmt.Sprint(result.Value), err
}

func (w firefoxWindow) perform(device string, actions ...object) error {
	return w.tell("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func (w firefoxWindow) click(x, y float64, right bool) error {
	button := 0
	if right {
		button = 2
	}
	return w.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)},
		object{"type": "pointerDown", "button": button}, object{"type": "pointerUp", "button": button})
}

var webDriverKeys = map[string]string{
	kb.Backspace: "\ue003", kb.Tab: "\ue004", kb.Enter: "\ue006", kb.Escape: "\ue00c", kb.End: "\ue010", kb.ArrowUp: "\ue013", kb.ArrowDown: "\ue015",
}

func (w firefoxWindow) press(key rune) error {
	value := cmp.Or(webDriverKeys[string(key)], string(key))
	return w.perform("key", object{"type": "keyDown", "value": value}, object{"type": "keyUp", "value": value})
}

func (w firefoxWindow) paste(text string) error {
	quoted, err := json.Marshal(text)
	if err == nil {
		_, err = w.run(fmt.Sprintf(`document.execCommand("insertText", false, %s)`, quoted))
	}
	return err
}

func (w firefoxWindow) chooseFile(selector, path string) error {
	node, err := w.run(fmt.Sprintf("document.querySelector(%q)", selector))
	if err != nil {
		return err
	}
	return w.tell("input.setFiles", object{"element": object{"sharedId": node.SharedID}, "files": []string{path}})
}

func (w firefoxWindow) capture() ([]byte, error) {
	var picture struct{ Data []byte }
	err := tellFirefox("browsingContext.captureScreenshot", object{"context": w.Context}, &picture)
	return picture.Data, err
}
