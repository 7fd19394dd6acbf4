package componentstore

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxPayload is the largest payload that can be stored, in bytes.
const MaxPayload = 64 << 10

const (
	maxName    = 256  // bytes in a kind or group; both are index keys
	maxMembers = 1000 // users and roles in one policy
)

// A refusal is the reason why an ID was never queued.
//
// Queue cannot return an error, so it spells the refusal into the UUID that it hands out and Commit
// reads it back. That takes no memory, however many IDs are refused and however late Commit asks.
type refusal struct {
	cause cause
	size  int
}

type cause uint8

const (
	payloadTooLong cause = iota
	kindTooLong
	groupTooLong
	tooManyMembers
	textNotUTF8
	groupNotText
	unknownLifespan
	deadlineOutOfRange
	queueFull
	storeClosed
)

// refusedPrefix starts a version 8 UUID, which no stored ID is.
const refusedPrefix = "00000000-dead-80"

func validate(id ComponentId, policy Policy) *refusal {
	members := len(policy.Users) + len(policy.Roles)
	switch {
	case len(id.Payload) > MaxPayload:
		return &refusal{payloadTooLong, len(id.Payload)}
	case len(id.Kind) > maxName:
		return &refusal{kindTooLong, len(id.Kind)}
	case len(policy.Group) > maxName:
		return &refusal{groupTooLong, len(policy.Group)}
	case members > maxMembers:
		return &refusal{tooManyMembers, members}
	case !utf8.ValidString(id.Kind) || !utf8.ValidString(id.Payload):
		return &refusal{cause: textNotUTF8}
	case !isSQLText(policy.Group):
		return &refusal{cause: groupNotText}
	case policy.Lifespan != "" && policy.Lifespan != Regular && policy.Lifespan != Permanent:
		return &refusal{cause: unknownLifespan}
	case policy.Deadline.UTC().Year() < 1 || policy.Deadline.UTC().Year() > 9999:
		return &refusal{cause: deadlineOutOfRange}
	}
	return nil
}

func (r refusal) err() error {
	switch r.cause {
	case payloadTooLong:
		return fmt.Errorf("%w: the payload is %d bytes and the limit is %d (64 KiB)", ErrInvalid, r.size, MaxPayload)
	case kindTooLong:
		return fmt.Errorf("%w: the kind is %d bytes and the limit is %d", ErrInvalid, r.size, maxName)
	case groupTooLong:
		return fmt.Errorf("%w: the group is %d bytes and the limit is %d", ErrInvalid, r.size, maxName)
	case tooManyMembers:
		return fmt.Errorf("%w: the policy lists %d users and roles and the limit is %d", ErrInvalid, r.size, maxMembers)
	case textNotUTF8:
		return fmt.Errorf("%w: the kind or payload is not valid UTF-8", ErrInvalid)
	case groupNotText:
		return fmt.Errorf("%w: the group must be valid UTF-8 without NUL", ErrInvalid)
	case unknownLifespan:
		return fmt.Errorf("%w: the lifespan must be %s or %s", ErrInvalid, Regular, Permanent)
	case deadlineOutOfRange:
		return fmt.Errorf("%w: the deadline must fall in the years 1 to 9999", ErrInvalid)
	case queueFull:
		return ErrBusy
	case storeClosed:
		return ErrClosed
	}
	return ErrInvalid
}

// uuid keeps a random part, because Discord wants the custom IDs in one message to differ.
func (r refusal) uuid() string {
	random := newUUID()
	return fmt.Sprintf("%s%02x-%s-%s%08x", refusedPrefix, r.cause, random[19:23], random[32:], uint32(r.size))
}

func parseRefusal(id string) (refusal, bool) {
	if !strings.HasPrefix(id, refusedPrefix) || !isUUID(id) {
		return refusal{}, false
	}
	// isUUID has checked the digits.
	code, _ := strconv.ParseUint(id[16:18], 16, 8)
	size, _ := strconv.ParseUint(id[28:], 16, 32)
	return refusal{cause(code), int(size)}, true
}
