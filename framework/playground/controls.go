package playground

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	hoursPerYear = 365 * 24
	// mostSkipped keeps the clock within the range of Discord's IDs.
	mostSkipped = 50 * hoursPerYear
)

type restarted struct {
	Took milliseconds `json:"ms"`
}

func (s *server) restart(ctx context.Context) (restarted, error) {
	if s.bot == nil {
		return restarted{}, errors.New("the bot runs in another process, so restart it there")
	}
	began := time.Now()
	err := s.bot.restart(ctx)
	return restarted{inMilliseconds(time.Since(began))}, err
}

type skipRequest struct {
	Hours int64 `json:"hours"`
}

type skipped struct {
	Evicted uint64 `json:"evicted"`
}

func (s *server) skip(ctx context.Context, r skipRequest) (result skipped, err error) {
	if r.Hours < 1 || r.Hours > mostSkipped-s.skippedHours.Load() {
		return result, fmt.Errorf("the clock moves only forward, by at most %d years in all", mostSkipped/hoursPerYear)
	}
	defer s.changes.refresh()
	by, moved := time.Duration(r.Hours)*time.Hour, time.Duration(0)
	move := func(step time.Duration) {
		s.discord.Skip(step)
		moved += step
	}
	if s.bot == nil {
		move(by)
	} else {
		result.Evicted, err = s.bot.skip(ctx, by, move)
	}
	s.skippedHours.Add(int64(moved / time.Hour))
	return result, err
}

type milliseconds float64

func inMilliseconds(d time.Duration) milliseconds {
	return milliseconds(d) / milliseconds(time.Millisecond)
}

// botStatus is what the page shows of the bot.
type botStatus struct {
	// Status is starting, online, failed or waiting.
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// Connect holds the settings for a bot in another process.
	Connect      string `json:"connect,omitempty"`
	SkippedHours int64  `json:"skipped_hours"`
}

func (s *server) botStatus() botStatus {
	status := botStatus{Status: "online", SkippedHours: s.skippedHours.Load()}
	if s.bot == nil {
		if status.Connect = s.connectionSettings(); len(s.discord.Sessions()) == 0 {
			status.Status = "waiting"
		}
		return status
	}
	switch state := s.bot.state.Load(); {
	case state.failure != nil:
		status.Status, status.Error = "failed", state.failure.Error()
	case state.running == nil:
		status.Status = "starting"
	}
	return status
}
