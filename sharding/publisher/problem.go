package publisher

import (
	"errors"
	"net/http"
	"strings"

	"github.com/disgoorg/disgo/rest"
)

// Problem says why a channel is not taking messages.
type Problem string

// The problems. With any but Unreachable the channel is blocked: somebody has to mend or replace it.
const (
	// Unreachable means that Discord failed or did not answer.
	Unreachable Problem = "unreachable"
	// Deleted means that the channel no longer exists.
	Deleted Problem = "deleted"
	// Forbidden means that the bot lacks a permission, or that Discord refuses any message there, as in a locked thread.
	Forbidden Problem = "forbidden"
	// Unreadable means that a message may have arrived, and that the bot needs Read Message History to find out.
	Unreadable Problem = "unreadable"
)

func (p Problem) blocks() bool { return p != Unreachable }

// maxDescription is how many characters of an error are stored.
const maxDescription = 500

var errUnreadable = errors.New("the bot needs Read Message History to check whether its last message arrived")

// unsendableError is the REST client's refusal of a message that breaks one of Discord's limits.
type unsendableError struct{ error }

func problemOf(err error) Problem {
	switch status := statusOf(err); {
	case errors.Is(err, errUnreadable):
		return Unreadable
	case status == http.StatusNotFound:
		return Deleted
	case status == http.StatusForbidden, status == http.StatusBadRequest && !blamesContent(err):
		return Forbidden
	}
	return Unreachable
}

// blamesContent reports whether Discord would refuse the same message for ever, and yet take others. A refusal that is
// not known to be of that kind is put down to the channel, where waiting loses nothing.
func blamesContent(err error) bool {
	if _, unsendable := errors.AsType[*unsendableError](err); unsendable {
		return true
	}
	refusal, ok := errors.AsType[*rest.Error](err)
	if !ok || refusal.Request != nil && refusal.Request.Method != http.MethodPost {
		return false
	}
	switch refusal.Code {
	case rest.JSONErrorCodeInvalidFormBody, rest.JSONErrorCodeCannotSendEmptyMessage, rest.JSONErrorCodeRequestBodyContainsInvalidJSON,
		rest.JSONErrorCodeFileUploadedExceedsMaximumSize, rest.JSONErrorCodeInvalidFileUploaded, rest.JSONErrorCodeProvidedFileInvalid,
		rest.JSONErrorCodeMessageBlockedByAutomaticModeration, rest.JSONErrorCodeMessageBlockedByHarmfulLinksFilter,
		rest.JSONErrorCodeExplicitContentCannotBeSent:
		return true
	}
	return statusOf(err) == http.StatusRequestEntityTooLarge
}

// statusOf returns the HTTP status behind err, or zero.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*rest.Error](err); ok && refusal.Response != nil {
		return refusal.Response.StatusCode
	}
	return 0
}

// describe puts an error on one short line.
func describe(err error) string {
	text := []rune(storable(strings.Join(strings.Fields(err.Error()), " ")))
	return string(text[:min(len(text), maxDescription)])
}
