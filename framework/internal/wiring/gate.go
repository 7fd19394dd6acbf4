package wiring

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

const unsendablePrefix = "unsendable "

var unsendables atomic.Uint32

// Unsendable stands in for a custom ID that could not be made. Gate fails any send that contains it, with the cause.
func Unsendable(cause error) string {
	// The number keeps two of them from being reported as duplicates; the width is a custom ID's limit.
	return fmt.Sprintf("%.100s", fmt.Sprintf("%s%d: %v", unsendablePrefix, unsendables.Add(1)%1000, cause))
}

// Gate is the store as the REST client sees it.
type Gate struct{ *componentstore.Store }

// Commit returns once the custom IDs are durable.
func (g Gate) Commit(ctx context.Context, customIDs ...string) error {
	for _, id := range customIDs {
		if rest, ok := strings.CutPrefix(id, unsendablePrefix); ok {
			_, cause, _ := strings.Cut(rest, ": ")
			return errors.New("generate custom ID: " + cause)
		}
	}
	return g.Store.Commit(ctx, customIDs...)
}
