package faults_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// spoiler is a use of /spoiler, with the text that its button must reveal.
type spoiler struct {
	act
	text string
}

var spoilerCount atomic.Int64

func secret() string {
	return fmt.Sprintf("secret %d: \"ünï\" 🌳 <@1> \\ ' ; --\nsecond line", spoilerCount.Add(1))
}

func (u user) spoil() spoiler {
	u.w.Helper()
	text := secret()
	return spoiler{u.run("spoiler", text), text}
}

// load is users who each post a spoiler and reveal it, again and again. The only other answer they accept is "try again".
type load struct {
	w        *world
	stopping atomic.Bool
	abandon  context.CancelFunc
	running  sync.WaitGroup

	revealed, refused atomic.Int64

	mu       sync.Mutex
	spoilers []spoiler
}

// startLoad has each user begin at most one round in each interval.
func (w *world) startLoad(users int, interval time.Duration) *load {
	l := &load{w: w}
	var ctx context.Context
	ctx, l.abandon = context.WithCancel(w.Context())
	w.Cleanup(l.running.Wait)
	for range users {
		client := w.addUser(w.guild).Client
		l.running.Go(func() {
			for pace := time.Tick(interval); !l.stopping.Load(); <-pace {
				if err := l.round(ctx, client); err != nil {
					if ctx.Err() == nil {
						w.Error(err)
					}
					return
				}
			}
		})
	}
	return l
}

func (l *load) round(ctx context.Context, client emulator.Client) error {
	text := secret()
	posting, err := client.Slash("spoiler", emulator.Values{"text": text})
	if err != nil {
		return err
	}
	l.mu.Lock()
	l.spoilers = append(l.spoilers, spoiler{act{posting, l.w}, text})
	l.mu.Unlock()
	message, err := act{posting, l.w}.await(ctx)
	if err != nil || l.noteRefusal(message) {
		return err
	}
	click, err := client.Click(message.ID, button(message))
	if err != nil {
		return fmt.Errorf("/spoiler answered %q: %w", message.Content, err)
	}
	answer, err := act{click, l.w}.await(ctx)
	if err != nil || l.noteRefusal(answer) {
		return err
	}
	if answer.Content != text || !answer.Private() {
		return fmt.Errorf("a button revealed %q (private: %v), want %q", answer.Content, answer.Private(), text)
	}
	l.revealed.Add(1)
	return nil
}

func (l *load) noteRefusal(message emulator.Message) bool {
	refused := refuses(message, tryAgain)
	if refused {
		l.refused.Add(1)
	}
	return refused
}

// await returns once the counter has grown by n.
func (l *load) await(counter *atomic.Int64, n int64) {
	l.w.Helper()
	goal := counter.Load() + n
	l.w.until(fmt.Sprint(n, " more answers"), func() bool { return counter.Load() >= goal || l.w.Failed() })
	if l.w.Failed() {
		l.w.FailNow()
	}
}

// finish lets each user end their round, so every interaction must have been answered.
func (l *load) finish() []spoiler {
	l.stopping.Store(true)
	l.running.Wait()
	return l.spoilers
}

// wantButtonsWorking clicks every button that Discord has shown for the spoilers, and returns how many there are.
func (w *world) wantButtonsWorking(spoilers []spoiler) (buttons int) {
	w.Helper()
	for batch := range slices.Chunk(spoilers, 16) {
		var clicks []spoiler
		for _, s := range batch {
			if message, _ := s.shown(); button(message) != "" {
				clicks = append(clicks, spoiler{w.ann.click(message), s.text})
			}
		}
		for _, click := range clicks {
			click.want(click.text)
		}
		buttons += len(clicks)
	}
	if buttons == 0 {
		w.Fatal("no button was shown")
	}
	return buttons
}

// awaitRecovery returns once a new spoiler gets its button.
func (w *world) awaitRecovery() {
	w.Helper()
	w.until("the bot to recover", func() bool { return button(w.ann.spoil().answer()) != "" })
}
