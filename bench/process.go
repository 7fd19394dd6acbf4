package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// process is a running bot.
type process struct {
	command  *exec.Cmd
	output   bytes.Buffer // read only after exited
	stopping atomic.Bool
	exited   chan struct{}
	err      error
}

// discord is where a bot is pointed.
type discord interface {
	URL() string
	Token() string
}

// start runs the program in an empty folder and with only the given environment, so that it can find no other Discord.
// If it ends before it is stopped, died is told why.
func (b *bench) start(p program, d discord, died func(error), env ...string) (*process, error) {
	dir, err := os.MkdirTemp(b.dir, "bot-")
	if err != nil {
		return nil, err
	}
	bot := &process{command: exec.Command(p.path, p.args...), exited: make(chan struct{})}
	bot.command.Dir, bot.command.Stdout, bot.command.Stderr = dir, &bot.output, &bot.output
	bot.command.Env = append(append([]string{"DISCORD_API_URL=" + d.URL(), "DISCORD_TOKEN=" + d.Token()}, p.env...), env...)
	if err := bot.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(bot.exited)
		bot.err = bot.command.Wait()
		if !bot.stopping.Load() {
			died(errors.New("the bot ended by itself"))
		}
	}()
	return bot, nil
}

type processes []*process

// stop ends the bots. It adds the end of their output to failure, or to their own.
func (bots processes) stop(failure error) error {
	for _, bot := range bots {
		bot.stopping.Store(true)
		_ = bot.command.Process.Signal(syscall.SIGTERM) // fails if it has ended
		kill := time.AfterFunc(30*time.Second, func() { _ = bot.command.Process.Kill() })
		<-bot.exited
		kill.Stop()
		if failure = errors.Join(failure, bot.err); failure != nil && !errors.Is(failure, context.Canceled) {
			output := bot.output.Bytes()
			failure = fmt.Errorf("%w\nThe bot's last output:\n%s", failure, output[max(0, len(output)-2000):])
		}
	}
	return failure
}

type usage struct {
	cpu     time.Duration // user and system, of all the bots
	peakMiB float64       // resident, of the largest
}

func (bots processes) usage() (usage, error) {
	var u usage
	for _, bot := range bots {
		proc, err := procfs.NewProc(bot.command.Process.Pid)
		if err != nil {
			return u, err
		}
		stat, statErr := proc.Stat()
		status, statusErr := proc.NewStatus()
		if err := errors.Join(statErr, statusErr); err != nil {
			return u, err
		}
		u.cpu += time.Duration(stat.CPUTime() * float64(time.Second))
		u.peakMiB = max(u.peakMiB, float64(status.VmHWM)/(1<<20))
	}
	return u, nil
}
