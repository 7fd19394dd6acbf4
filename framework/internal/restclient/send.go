package restclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	attemptTimeout = 20 * time.Second
	// callbackTimeout is a handler's usual time, so that most callbacks need no timer of their own. None is repeated that late.
	callbackTimeout = 30 * time.Second
	// slowestUpload, in bytes a second, earns a large body more time.
	slowestUpload = 128 << 10
	// callbackWindow is how long Discord waits for an interaction's first answer.
	callbackWindow = 3 * time.Second
	// maxFailures counts 5xx answers and network errors; 429s are not counted.
	maxFailures  = 5
	firstBackoff = 100 * time.Millisecond
)

// call is one request, through all its attempts.
type call struct {
	name    string // the path's template
	route   route
	request *http.Request // without its context and body
	body    *Body
	checks  []rest.Check
	limits  *ratelimit.Request // nil for a callback, which shares a limit with nothing
	place   Interaction
	// doubtful says that an attempt has failed in a way that leaves open whether it took effect.
	doubtful bool
}

// errLanded says that a retry found the work done by an attempt whose answer was lost.
var errLanded = errors.New("an earlier attempt took effect")

// send tries until the request succeeds, fails for good, or may not be repeated.
func (c *Client) send(ctx context.Context, call *call) ([]byte, error) {
	if !c.begin() {
		return nil, ratelimit.ErrClosed
	}
	defer c.end()
	var (
		start    = time.Now()
		failures int
		last     error
		pauses   = wait.Backoff{First: firstBackoff, Longest: firstBackoff << maxFailures}
	)
	for {
		ticket, err := c.admit(ctx, call, start)
		if err != nil {
			return nil, gaveUp(last, err)
		}
		sent := time.Now()
		reply, outcome, err := c.attempt(ctx, call)
		if ticket != nil {
			ticket.Done(outcome)
		} else {
			c.limiter.Observe(outcome, sent)
		}

		status := StatusOf(err)
		call.doubtful = call.doubtful || err != nil && !neverLeft(err) && (status == 0 || status >= http.StatusInternalServerError)

		var pause time.Duration
		switch {
		case err == nil:
			return reply, nil
		case outcome.Scope != "":
			if c.config.OnRateLimited != nil {
				c.config.OnRateLimited(outcome.Scope)
			}
			if !outcome.Banned && outcome.RetryAfter > ratelimit.LongWait {
				c.config.Log.WarnContext(ctx, "Discord has set a long wait for a route", "method", call.request.Method,
					"route", c.redact(call.name, call.route), "wait", outcome.RetryAfter.Round(time.Second))
			}
			if ticket == nil && !outcome.Banned { // otherwise the limiter does the waiting
				pause = outcome.RetryAfter
			}
		case failures > 0 && call.alreadyDone(err):
			return nil, errLanded
		case ctx.Err() != nil || !Transient(err) || !call.repeatable(err) || failures+1 == maxFailures:
			return nil, err
		default:
			pause = pauses.Next()
			failures++
		}
		if call.route.action == answerInteraction && time.Since(start)+pause >= callbackWindow {
			return nil, err
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
			return nil, err
		}
		last = err
		if pause > 0 && wait.For(ctx, pause) != nil {
			return nil, gaveUp(last, ctx.Err())
		}
	}
}

// admit waits until the request may go. The ticket is nil for a callback.
func (c *Client) admit(ctx context.Context, call *call, start time.Time) (*ratelimit.Ticket, error) {
	if err := c.knownRejection(call); err != nil {
		return nil, err
	}
	var ticket *ratelimit.Ticket
	var err error
	if call.limits != nil {
		ticket, err = c.limiter.Acquire(ctx, call.limits)
	} else {
		err = c.limiter.Admit(ctx, start.Add(callbackWindow))
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil && ticket != nil {
			ticket.Cancel()
		}
	}()
	if err = c.knownRejection(call); err != nil {
		return nil, err
	}
	err = discord.ErrCheckFailed // set first, so that a check that panics gives the ticket back too
	for _, check := range call.checks {
		if !check() {
			return nil, err
		}
	}
	err = nil
	return ticket, nil
}

// attempt makes one round trip, and returns only once it is over on our side.
func (c *Client) attempt(ctx context.Context, call *call) ([]byte, ratelimit.Outcome, error) {
	data, start := call.body.Bytes, time.Now()
	timeout := attemptTimeout
	if call.route.action == answerInteraction {
		timeout = callbackTimeout
	}
	timeout += time.Duration(len(data)/slowestUpload) * time.Second
	if deadline, ok := ctx.Deadline(); !ok || deadline.Sub(start) > timeout {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	request := call.request.WithContext(ctx)
	if len(data) > 0 {
		request.ContentLength = int64(len(data))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
		request.Body = io.NopCloser(bytes.NewReader(data))
	}

	// The API does not redirect, so http.Client would add nothing but copies.
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, ratelimit.Outcome{}, c.networkError(call, err)
	}
	var reply []byte
	if response.ContentLength != 0 {
		reply, err = io.ReadAll(response.Body)
	}
	_ = response.Body.Close()
	if log := c.config.Log; log.Enabled(ctx, slog.LevelDebug) {
		log.DebugContext(ctx, "Discord answered", "method", request.Method, "route", c.redact(call.name, call.route),
			"status", response.StatusCode, "took", time.Since(start))
	}

	outcome := ratelimit.Read(response.StatusCode, response.Header, reply)
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := c.restError(call, response, reply)
		c.noteRefusal(call, refusal, &outcome)
		return nil, outcome, refusal
	}
	if err != nil {
		return nil, outcome, c.networkError(call, err)
	}
	return reply, outcome, nil
}

// neverLeft reports whether an attempt failed before it had a connection.
func neverLeft(failure error) bool {
	op, ok := errors.AsType[*net.OpError](failure)
	return ok && op.Op == "dial"
}

// repeatable reports whether sending again is harmless even if the failed attempt took effect.
func (call *call) repeatable(failure error) bool {
	if neverLeft(failure) {
		return true
	}
	switch call.request.Method {
	case http.MethodPost:
		return call.route.action == answerInteraction || call.route.action == postToChannel && call.body.enforcesNonce
	case http.MethodPatch:
		return !call.body.addsFiles
	default:
		return true
	}
}

// alreadyDone reports whether a retry's refusal means that its aim was reached.
func (call *call) alreadyDone(err error) bool {
	if call.route.action == answerInteraction {
		return rest.IsJSONErrorCode(err, rest.JSONErrorCodeInteractionAlreadyAcknowledged)
	}
	return call.request.Method == http.MethodDelete && StatusOf(err) == http.StatusNotFound
}

// gaveUp keeps the failure that was being retried beside the reason to stop.
func gaveUp(last, reason error) error {
	if last == nil || StatusOf(reason) != 0 {
		return reason
	}
	return fmt.Errorf("%w (after %w)", reason, last)
}
