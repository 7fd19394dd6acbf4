package reply

import (
	"bytes"
	"fmt"
	"io"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/limits"
)

// largestFirstAnswer is the most, in bytes of files, that a slow link uploads within Discord's three seconds.
const largestFirstAnswer = 256 << 10

// rereadable returns files that can be encoded twice, as they must be when a defer overtakes their message.
func rereadable(files []*discord.File) ([]*discord.File, error) {
	var copies []*discord.File
	room := limits.UploadBytes + 1 // enough to prove that they are too large
	for i, file := range files {
		if file == nil || file.Reader == nil {
			return nil, fmt.Errorf("files[%d] has nothing to read", i)
		}
		content, err := io.ReadAll(io.LimitReader(file.Reader, int64(room)))
		if err != nil {
			return nil, fmt.Errorf("read file %q: %w", file.Name, err)
		}
		room -= len(content)
		buffered := *file
		buffered.Reader = bytes.NewReader(content)
		copies = append(copies, &buffered)
	}
	return copies, nil
}

// slowToUpload reports whether files from rereadable need a defer to go ahead of them.
func slowToUpload(files []*discord.File) bool {
	size := 0
	for _, file := range files {
		if content, ok := file.Reader.(*bytes.Reader); ok {
			size += content.Len()
		}
	}
	return size > largestFirstAnswer
}

// asEdit readies an update for a message, and refuses one that is meant to be private if the message is not.
func asEdit(update discord.MessageUpdate, private bool) (_ discord.MessageUpdate, err error) {
	if update.Flags != nil {
		if !private && update.Flags.Has(discord.MessageFlagEphemeral) {
			return update, ErrPublic
		}
		update.Flags = new(*update.Flags & editableFlags)
	}
	update.Files, err = rereadable(update.Files)
	return update, err
}
