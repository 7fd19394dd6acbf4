package componentstore

import (
	"fmt"
	"unicode/utf8"
)

// MaxPayload is the largest payload that can be stored, in bytes.
const MaxPayload = 64 << 10

const (
	maxName    = 256  // bytes in a kind or group; both are index keys
	maxMembers = 1000 // users and roles in one policy
)

func validate(id ComponentId, policy Policy) error {
	members := len(policy.Users) + len(policy.Roles)
	switch {
	case len(id.Payload) > MaxPayload:
		return fmt.Errorf("%w: the payload is %d bytes and the limit is %d (64 KiB)", ErrInvalid, len(id.Payload), MaxPayload)
	case len(id.Kind) > maxName:
		return fmt.Errorf("%w: the kind is %d bytes and the limit is %d", ErrInvalid, len(id.Kind), maxName)
	case len(policy.Group) > maxName:
		return fmt.Errorf("%w: the group is %d bytes and the limit is %d", ErrInvalid, len(policy.Group), maxName)
	case members > maxMembers:
		return fmt.Errorf("%w: the policy lists %d users and roles and the limit is %d", ErrInvalid, members, maxMembers)
	case !utf8.ValidString(id.Kind) || !utf8.ValidString(id.Payload):
		return fmt.Errorf("%w: the kind or payload is not valid UTF-8", ErrInvalid)
	case !isSQLText(policy.Group):
		return fmt.Errorf("%w: the group must be valid UTF-8 without NUL", ErrInvalid)
	case policy.Lifespan != "" && policy.Lifespan != Regular && policy.Lifespan != Permanent:
		return fmt.Errorf("%w: the lifespan must be %s or %s", ErrInvalid, Regular, Permanent)
	case policy.Deadline.UTC().Year() < 1 || policy.Deadline.UTC().Year() > 9999:
		return fmt.Errorf("%w: the deadline must fall in the years 1 to 9999", ErrInvalid)
	}
	return nil
}
