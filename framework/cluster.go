package framework

import "context"

// Cluster coordinates the replicas of a bot through its database. With one process it works all the same.
// Names are shared by all plugins, so begin them with the plugin's.
type Cluster interface {
	// Lock waits until this caller is the only holder of name. If the lock is lost with its connection, the handler,
	// listener, job or task that ctx belongs to is cancelled before another can have it. Elsewhere, use Hold.
	Lock(ctx context.Context, name string) (unlock func(), err error)
	// Hold runs work under the lock of name, and cancels work's context if the lock is lost.
	Hold(ctx context.Context, name string, work func(ctx context.Context) error) error
	// Lead runs work while this replica is the only one leading name, and cancels work's context before
	// another takes over. It returns when ctx ends, or when work returns of its own accord.
	Lead(ctx context.Context, name string, work func(ctx context.Context))
	// Signal has every replica run its watchers of topic at least once more, even one that is cut off just now.
	Signal(ctx context.Context, topic string) error
	// Watch calls changed after each Signal, and again if it fails, until stop is called.
	Watch(topic string, changed func(ctx context.Context) error) (stop func())
}
