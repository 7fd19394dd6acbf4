package framework

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Refusal is an error whose text is meant for the user. It is shown privately, or in chat as a reply, and is not logged as a fault.
type Refusal struct {
	Message string
	outcome wiring.Outcome
	// own marks the framework's words, which tell no secret and so may stand in a channel.
	own bool
}

func (r *Refusal) Error() string { return r.Message }

func (r *Refusal) blank() bool { return strings.TrimSpace(r.Message) == "" }

// Refuse returns an error that ends a handler, a check or middleware with a private message for the user.
// In chat, that is a direct message.
func Refuse(message string) error { return &Refusal{Message: message} }

// Refusef is [Refuse] with formatting.
func Refusef(format string, args ...any) error { return Refuse(fmt.Sprintf(format, args...)) }

func (i *Interaction) refuse(key string, args ...Args) *Refusal {
	return &Refusal{Message: i.T("framework."+key, args...), own: true}
}

func (r *Refusal) as(outcome wiring.Outcome) *Refusal {
	r.outcome = outcome
	return r
}

var errTimedOut = fmt.Errorf("the handler ran out of time, which Route.Timeout can extend: %w", context.DeadlineExceeded)

// faultOutcome sorts faults into those that may pass by themselves, and those that will not.
func faultOutcome(err error) wiring.Outcome {
	if _, panicked := errors.AsType[*wait.Panic](err); panicked {
		return wiring.Panicked
	}
	_, network := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, errTimedOut):
		return wiring.TimedOut
	case network, errors.Is(err, context.Canceled), errors.Is(err, errStuck), errors.Is(err, guilds.ErrUnknown),
		database.Outage(err), restclient.Transient(err):
		return wiring.Unavailable
	}
	return wiring.Failed
}

// explainInput words a problem with what the user submitted.
func (i *Interaction) explainInput(err error) error {
	if problem, ok := errors.AsType[*bind.Problem](err); ok {
		return i.refuse("input."+string(problem.Reason), Args{"Input": problem.Input, "Detail": problem.Detail}).as(wiring.Invalid)
	}
	return err
}

// explainID words the store's verdict on a custom ID. Any other error is a fault, never "expired".
func (i *Interaction) explainID(err error) error {
	switch {
	case errors.Is(err, componentstore.ErrNotFound), errors.Is(err, componentstore.ErrExpired):
		return i.refuse("expired").as(wiring.Expired)
	case errors.Is(err, componentstore.ErrUsed):
		return i.refuse("used")
	}
	return err
}

// apologise logs a failure under a fresh reference, tells the hooks, and returns what to say to the user.
func (x *exchange) apologise(err error) (message string, trace wiring.Trace) {
	failure := Failure{Err: err, Reference: rand.Text()[:8]}
	log := x.system.services.Log.With("reference", failure.Reference, "route", x.route.name, "guild", x.in.GuildID, "user", x.in.User.ID)
	if message, mendable := x.explainObstacle(err); mendable {
		log.Warn("Discord refused the bot, and the user was told why", "error", err)
		return x.reword(message, failure, log), wiring.Trace{Outcome: wiring.Refused}
	}
	log.Error("interaction failed", "error", err)
	key, outcome := "framework.try_again", faultOutcome(err)
	if outcome == wiring.Failed || outcome == wiring.Panicked {
		key = "framework.failed"
	}
	return x.reword(x.T(key, Args{"Reference": failure.Reference}), failure, log), wiring.Trace{Outcome: outcome, Err: err}
}

// reword tells the hooks of the failure, and returns the message or what they make of it.
func (x *exchange) reword(message string, failure Failure, log *slog.Logger) string {
	hooks, stuck := x.system.table.Load().errorHooks, &x.system.stuckHooks
	if len(hooks) == 0 || stuck.tooMany() {
		return message
	}
	// The hooks get a goroutine of their own, so that the user is answered even if one hangs.
	verdicts := make(chan string, 2)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), hookTimeout)
		defer cancel()
		defer watch(hookTimeout, stuck, cancel, func() {
			x.system.report.abandoned("OnError")
			verdicts <- message
		}).stop()
		reworded := message
		defer func() { verdicts <- reworded }()
		for _, hook := range hooks {
			verdict := wait.Contain(func() error { return hook(ctx, &x.Interaction, failure) })
			if refusal, ok := errors.AsType[*Refusal](verdict); ok && !refusal.blank() {
				reworded = refusal.Message
			} else if verdict != nil && !errors.Is(verdict, failure.Err) {
				log.Error("error hook failed", "error", verdict)
			}
		}
	}()
	verdict := <-verdicts
	x.confidential = verdict != message
	return verdict
}
