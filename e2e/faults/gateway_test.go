package faults_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// logged returns the value in each line that the probe has logged with a message and one attribute.
func logged(message string, processes ...*botproc.Process) (values []string) {
	line := regexp.MustCompile(`msg=` + message + ` \w+=(\S+)\n`)
	for _, p := range processes {
		for _, match := range line.FindAllStringSubmatch(p.Log(), -1) {
			values = append(values, match[1])
		}
	}
	return values
}

func (u user) say(text string) emulator.Message {
	u.w.Helper()
	message, err := u.Post(text)
	u.w.check(err)
	return message
}

func TestResumeLosesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	l := w.startLoad(4, 50*time.Millisecond)
	var said []string
	chat := func() {
		for range 10 {
			said = append(said, strconv.Itoa(len(said)))
			w.ann.say(said[len(said)-1])
		}
	}
	for i, interrupt := range []func(){w.discord.DropGateway, w.discord.RequestReconnect, func() { w.discord.CloseGateway(4000) }} {
		l.await(&l.revealed, 8)
		chat()
		interrupt()
		chat()
		w.until("a resume", func() bool { return w.session().Resumes > i })
	}
	w.wantButtonsWorking(l.finish())
	p.Stop()
	if heard := logged("heard", p); !slices.Equal(heard, said) {
		t.Errorf("the listener heard %v, want %v", heard, said)
	}
	if refused := l.refused.Load(); refused > 0 {
		t.Errorf("%d interactions were refused", refused)
	}
}

func TestUnknownTypesCostNoLaterEvent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	before := w.session()
	old := w.ann.spoil()
	message := old.answer()
	const unknown = 99
	dispatch := func(event, fields string) error {
		return w.discord.Dispatch(w.guild.ID, event, fmt.Appendf(nil, `{"id":"1","guild_id":"%s",%s}`, w.guild.ID, fields))
	}

	_, err := w.ann.Forge(unknown, 0, map[string]any{})
	w.check(err)
	_, err = w.ann.Forge(emulator.ComponentInteraction, message.ID, map[string]any{"component_type": unknown, "custom_id": "x"})
	w.check(err)
	w.check(dispatch("CHANNEL_CREATE", `"type":99`))
	w.check(dispatch("MESSAGE_CREATE", `"channel_id":"2","author":{"id":"3","bot":true},"components":[{"type":99}]`))
	w.check(dispatch("SOMETHING_NEW", `"type":99`))

	// A known button works in an unknown kind of channel, beside an unknown kind of component.
	modern := w.ann
	modern.Tweak = func(payload map[string]any) {
		payload["channel"].(map[string]any)["type"] = unknown
		holder := payload["message"].(map[string]any)
		holder["components"] = append(holder["components"].([]any), map[string]any{"type": unknown})
	}
	modern.click(message).want(old.text)

	w.ann.say("later")
	p.WaitLog("msg=heard text=later")
	w.awaitRecovery()
	if after := w.session(); after != before {
		t.Errorf("the session went from %+v to %+v", before, after)
	}
}
