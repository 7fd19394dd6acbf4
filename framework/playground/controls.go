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
	err := s.bot.restart(ctx, patience, nil)
	return restarted{inMilliseconds(time.Since(began))}, err
}

// reset empties the world and the database, and furnishes them anew.
func (s *server) reset(ctx context.Context) error {
	defer s.changes.refresh()
	var done int64 // a build that cannot be launched leaves all as it was
	defer func() { s.folders.resets.Add(done) }()
	if s.bot == nil {
		done = 1
		return errors.Join(s.empty(), s.furnisher.furnish(s.world), s.save())
	}
	err := s.bot.restart(ctx, swapGrace, func() error {
		done = 1
		s.bot.traces.clear()
		return s.empty()
	})
	return errors.Join(err, s.save())
}

type skipRequest struct {
	Hours int64 `json:"hours"`
}

type skipped struct {
	Evicted uint64 `json:"evicted"`
}

func (s *server) skip(ctx context.Context, r skipRequest) (result skipped, err error) {
	if r.Hours < 1 || r.Hours > mostSkipped-s.skippedHours() {
		return result, fmt.Errorf("the clock moves only forward, by at most %d years in all", mostSkipped/hoursPerYear)
	}
	defer s.changes.refresh()
	if by := time.Duration(r.Hours) * time.Hour; s.bot == nil {
		s.discord.Skip(by)
	} else {
		result.Evicted, err = s.bot.skip(ctx, by)
	}
	return result, err
}

func (s *server) skippedHours() int64 {
	return int64(time.Until(s.discord.Now()).Round(time.Hour) / time.Hour)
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
	Resets       int64  `json:"resets"`
	// Build is nil unless the source is watched.
	Build *buildStatus `json:"build,omitempty"`
	// Problem is what went wrong although a bot is running.
	Problem string `json:"problem,omitempty"`
}

func (s *server) botStatus() botStatus {
	status := botStatus{Status: "online", SkippedHours: s.skippedHours(), Resets: s.folders.resets.Load()}
	if s.bot == nil {
		if status.Connect = s.connectionSettings(); len(s.discord.Sessions()) == 0 {
			status.Status = "waiting"
		}
		return status
	}
	if s.rebuilder != nil {
		status.Build = s.rebuilder.status.Load()
	}
	switch state := s.bot.state.Load(); {
	case state.failure != nil && state.running != nil:
		status.Problem = state.failure.Error()
	case state.failure != nil:
		status.Status, status.Error = "failed", state.failure.Error()
	case state.running == nil:
		status.Status = "starting"
	}
	return status
}
