package componentstore

import (
	"errors"
	"fmt"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// These errors are verdicts on an ID or a call. Any other error comes from the database or the
// context, and says nothing about whether the ID exists.
var (
	// ErrNotFound means that the ID never existed, is not a UUID, or has been removed.
	ErrNotFound = errors.New("component ID not found")
	// ErrExpired means that the ID's deadline has passed.
	ErrExpired = errors.New("component ID is past its deadline")
	// ErrUsed means that a single-use ID, or another in its group, has already been claimed.
	ErrUsed = errors.New("component ID has already been used")
	// ErrInvalid means that a payload or policy cannot be stored. The message names the cause.
	ErrInvalid = errors.New("component ID cannot be stored")
	// ErrBusy means that too many writes are waiting for the database. Try again later.
	ErrBusy = fmt.Errorf("too many component IDs are waiting to be written: %w", database.ErrUnavailable)
	// ErrClosed means that the store has been closed.
	ErrClosed = errors.New("component store is closed")
)
