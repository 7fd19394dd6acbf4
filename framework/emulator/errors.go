package emulator

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

var errClosed = errors.New("the emulator was closed")

// apiError is a refusal in Discord's form.
type apiError struct {
	status    int
	code      int
	message   string
	problems  []problem
	violation ViolationKind // set when no correct bot would have sent the request
}

var (
	errUnauthorized       = &apiError{status: 401, message: "401: Unauthorized"}
	errUnknownChannel     = &apiError{status: 404, code: 10003, message: "Unknown Channel"}
	errUnknownGuild       = &apiError{status: 404, code: 10004, message: "Unknown Guild"}
	errUnknownMember      = &apiError{status: 404, code: 10007, message: "Unknown Member"}
	errUnknownMessage     = &apiError{status: 404, code: 10008, message: "Unknown Message"}
	errUnknownRole        = &apiError{status: 404, code: 10011, message: "Unknown Role"}
	errUnknownUser        = &apiError{status: 404, code: 10013, message: "Unknown User"}
	errUnknownEmoji       = &apiError{status: 400, code: 10014, message: "Unknown Emoji"}
	errUnknownWebhook     = &apiError{status: 404, code: 10015, message: "Unknown Webhook"}
	errUnknownBan         = &apiError{status: 404, code: 10026, message: "Unknown Ban"}
	errUnknownInteraction = &apiError{status: 404, code: 10062, message: "Unknown interaction"}
	errUnknownCommand     = &apiError{status: 404, code: 10063, message: "Unknown application command"}
	errTooManyRoles       = &apiError{status: 400, code: 30005, message: "Maximum number of guild roles reached (250)"}
	errTooManyReactions   = &apiError{status: 403, code: 30010, message: "Maximum number of reactions reached (20)"}
	errTooManyCommands    = &apiError{status: 400, code: 30032, message: "Maximum number of application commands reached", violation: InvalidBody}
	errDailyCreates       = &apiError{status: 400, code: 30034, message: "Max number of daily application command creates has been reached (200)"}
	errTooLarge           = &apiError{status: 413, code: 40005, message: "Request entity too large", violation: InvalidBody}
	errAcknowledged       = &apiError{status: 400, code: 40060, message: "Interaction has already been acknowledged."}
	errMissingAccess      = &apiError{status: 403, code: 50001, message: "Missing Access"}
	errNotInDM            = &apiError{status: 403, code: 50003, message: "Cannot execute action on a DM channel"}
	errNotAuthor          = &apiError{status: 403, code: 50005, message: "Cannot edit a message authored by another user"}
	errEmptyMessage       = &apiError{status: 400, code: 50006, message: "Cannot send an empty message", violation: InvalidBody}
	errDMsClosed          = &apiError{status: 403, code: 50007, message: "Cannot send messages to this user"}
	errNotText            = &apiError{status: 400, code: 50008, message: "Cannot send messages in a non-text channel"}
	errMissingPermissions = &apiError{status: 403, code: 50013, message: "Missing Permissions"}
	errChannelType        = &apiError{status: 400, code: 50024, message: "Cannot execute action on this channel type"}
	errExpiredToken       = &apiError{status: 401, code: 50027, message: "Invalid Webhook Token"}
	errInvalidRole        = &apiError{status: 400, code: 50028, message: "Invalid Role"}
	errTooOldToBulkDelete = &apiError{status: 400, code: 50034, message: "You can only bulk delete messages that are under 14 days old."}
	errArchived           = &apiError{status: 400, code: 50083, message: "Thread is archived"}
	errInvalidJSON        = &apiError{status: 400, code: 50109, message: "The request body contains invalid JSON.", violation: InvalidBody}
	errEntryPointDropped  = &apiError{status: 400, code: 50240, message: "You cannot remove this app's Entry Point command in a bulk update operation.", violation: InvalidBody}
	errThreadExists       = &apiError{status: 400, code: 160004, message: "A thread has already been created for this message"}
)

// uncovered refuses what Discord offers and the emulator does not. It is no 5xx, which clients would retry.
func uncovered(what string) *apiError {
	return &apiError{status: http.StatusNotFound, message: "The emulator does not cover " + what, violation: Uncovered}
}

func (e *apiError) as(kind ViolationKind) *apiError {
	marked := *e
	marked.violation = kind
	return &marked
}

func (e *apiError) Error() string {
	if len(e.problems) == 0 {
		return e.message
	}
	return e.message + ": " + strings.Join(mapped(e.problems, problem.String), "; ")
}

// wire nests the problems by path, as Discord does.
func (e *apiError) wire() object {
	body := object{"code": e.code, "message": e.message}
	for _, p := range e.problems {
		node := body
		for key := range strings.FieldsFuncSeq("errors."+p.path, func(r rune) bool { return r == '.' }) {
			child, ok := node[key].(object)
			if !ok {
				child = object{}
				node[key] = child
			}
			node = child
		}
		others, _ := node["_errors"].([]object)
		node["_errors"] = append(others, object{"code": p.code, "message": p.message})
	}
	return body
}

type problem struct{ path, code, message string }

func (p problem) String() string { return strings.TrimPrefix(p.path+": ", ": ") + p.message }

// form collects what is wrong with a request. Paths are dotted, such as "embeds.0.title".
type form []problem

const maxProblems = 50

func (f *form) require(ok bool, path, code, message string) {
	if !ok && len(*f) < maxProblems {
		*f = append(*f, problem{strings.TrimPrefix(path, "."), code, message})
	}
}

func (f *form) text(path, value string, least, most int) {
	f.count(path, length(value), least, most)
}

func (f *form) count(path string, n, least, most int) {
	switch {
	case least == 0 && n > most:
		f.require(false, path, "BASE_TYPE_MAX_LENGTH", fmt.Sprintf("Must be %d or fewer in length.", most))
	case n < least || n > most:
		f.require(false, path, "BASE_TYPE_BAD_LENGTH", fmt.Sprintf("Must be between %d and %d in length.", least, most))
	}
}

func (f *form) number(path string, n, least, most int) {
	switch {
	case n < least:
		f.require(false, path, "NUMBER_TYPE_MIN", fmt.Sprintf("int value should be greater than or equal to %d.", least))
	case n > most:
		f.require(false, path, "NUMBER_TYPE_MAX", fmt.Sprintf("int value should be less than or equal to %d.", most))
	}
}

func among[T comparable](f *form, path string, value T, choices ...T) {
	f.require(slices.Contains(choices, value), path, "BASE_TYPE_CHOICES", fmt.Sprintf("Value must be one of %v.", choices))
}

func (f *form) present(ok bool, path string) {
	f.require(ok, path, "BASE_TYPE_REQUIRED", "This field is required")
}

func (f *form) err() error {
	if len(*f) == 0 {
		return nil
	}
	return &apiError{status: 400, code: 50035, message: "Invalid Form Body", problems: *f, violation: InvalidBody}
}

func invalid(path, code, message string) error {
	var f form
	f.require(false, path, code, message)
	return f.err()
}

func index(path string, i int) string { return fmt.Sprintf("%s.%d", path, i) }

// length counts code points. Discord does not say what it counts.
func length(text string) int { return utf8.RuneCountInString(text) }

// under moves the problems in err below a field.
func under(field string, err error) error {
	refusal, ok := errors.AsType[*apiError](err)
	if !ok {
		return err
	}
	moved := *refusal
	moved.problems = mapped(refusal.problems, func(p problem) problem {
		p.path = strings.TrimSuffix(field+"."+p.path, ".")
		return p
	})
	return &moved
}
