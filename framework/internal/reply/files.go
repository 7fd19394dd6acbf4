package reply

import (
	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// largestFirstAnswer is the most, in bytes of files, that a slow link uploads within Discord's three seconds.
const largestFirstAnswer = 256 << 10

// slowToUpload reports whether buffered files need a defer to go ahead of them.
func slowToUpload(files []*discord.File) bool {
	size := 0
	for _, file := range files {
		if content, ok := file.Reader.(interface{ Len() int }); ok {
			size += content.Len()
		}
	}
	return size > largestFirstAnswer
}

// keepsUnlistedFiles reports whether the edit needs a defer to go ahead of it.
func keepsUnlistedFiles(edit discord.MessageUpdate) bool { return restclient.AddsFiles(edit) }

// asEdit readies an update for a message, and refuses one that is meant to be private if the message is not.
func (s *State) asEdit(update discord.MessageUpdate, private bool) (_ discord.MessageUpdate, err error) {
	if update.Flags != nil {
		if !private && update.Flags.Has(discord.MessageFlagEphemeral) {
			return update, ErrPublic
		}
		update.Flags = new(*update.Flags & editableFlags)
	}
	update.Files, err = restclient.BufferFiles(update.Files, s.in.FileLimit())
	return update, err
}
