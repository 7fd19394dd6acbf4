package restclient

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

// manualLimiter offers the client's limiter through disgo's interface, which
// pairs Wait with Unlock by endpoint.
type manualLimiter struct {
	client *Client

	mu      sync.Mutex
	tickets map[*rest.CompiledEndpoint][]*ratelimit.Ticket
}

func (m *manualLimiter) Wait(ctx context.Context, endpoint *rest.CompiledEndpoint) error {
	request := m.client.routeOf(endpoint).limitsFor(endpoint.Endpoint, &Body{})
	ticket, err := m.client.limiter.Acquire(ctx, &request)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tickets[endpoint] = append(m.tickets[endpoint], ticket)
	return nil
}

func (m *manualLimiter) Unlock(endpoint *rest.CompiledEndpoint, response *http.Response) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.tickets[endpoint]
	if len(held) == 0 {
		return errors.New("the rate limiter was unlocked without a Wait on the same endpoint")
	}
	if m.tickets[endpoint] = held[1:]; len(held) == 1 {
		delete(m.tickets, endpoint)
	}
	var outcome ratelimit.Outcome
	if response != nil {
		outcome = ratelimit.Read(response.StatusCode, response.Header, nil)
	}
	held[0].Done(outcome)
	return nil
}

func (m *manualLimiter) MaxRetries() int { return rest.MaxRetries }

func (m *manualLimiter) Close(context.Context) { m.client.limiter.Close() }

// Reset does nothing: Discord would not forget the limits with us.
func (m *manualLimiter) Reset() {}
