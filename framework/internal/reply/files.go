package reply

import (
	"bytes"
	"fmt"
	"io"

	"github.com/disgoorg/disgo/discord"
)

// rereadable returns files that can be encoded twice, as they must be when a defer overtakes their message.
func rereadable(files []*discord.File) ([]*discord.File, error) {
	var copies []*discord.File
	for _, file := range files {
		content, err := io.ReadAll(file.Reader)
		if err != nil {
			return nil, fmt.Errorf("read file %q: %w", file.Name, err)
		}
		buffered := *file
		buffered.Reader = bytes.NewReader(content)
		copies = append(copies, &buffered)
	}
	return copies, nil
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
