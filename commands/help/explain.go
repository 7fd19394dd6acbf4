package help

import (
	"strings"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Discord's limits on an embed.
const (
	longestTitle       = 256
	longestDescription = 4096
)

// heading names a command. A mention has the declared name, so a translated one stands beside it.
func heading(command framework.CommandInfo) string {
	switch {
	case command.Type != discord.ApplicationCommandTypeSlash:
		return "**" + framework.Escape(command.Name) + "**"
	case command.Name != command.Path:
		return command.Mention + " `/" + command.Name + "`"
	}
	return command.Mention
}

func summary(i *framework.Interaction, command framework.CommandInfo) string {
	switch command.Type {
	case discord.ApplicationCommandTypeUser:
		return i.T("help.user_menu")
	case discord.ApplicationCommandTypeMessage:
		return i.T("help.message_menu")
	}
	return framework.Escape(command.Description)
}

// explain shows one command with its options, each of which gets an equal share of the room.
func explain(i *framework.Interaction, command framework.CommandInfo) discord.Embed {
	text := heading(command) + "\n" + summary(i, command) + "\n"
	share := (longestDescription-utf8.RuneCountInString(text))/max(len(command.Options), 1) - 1
	for _, option := range command.Options {
		line := "`" + option.Name + "` "
		if !option.Required {
			line += i.T("help.optional") + " "
		}
		line += framework.Escape(option.Description)
		if len(option.Choices) > 0 {
			line += "\n" + i.T("help.choices", framework.Args{"Choices": framework.Escape(strings.Join(option.Choices, ", "))})
		}
		text += "\n" + framework.Shorten(line, share)
	}
	return discord.Embed{Description: text}
}
