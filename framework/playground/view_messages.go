package playground

import "github.com/buttonwood-go/buttonwood/framework/emulator"

type messageView struct {
	emulator.Message
	// Referenced is the message that this one replies to, or whose component it answers.
	Referenced *emulator.Message `json:"referenced_message,omitempty"`
	// Ticks is what the viewer's app shows as chosen, by the custom ID of the select menu.
	Ticks map[string][]string `json:"ticks,omitempty"`
}

func (s *server) viewMessage(viewer emulator.ID, message emulator.Message) messageView {
	shown := messageView{Message: message, Ticks: map[string][]string{}}
	if other, ok := s.discord.Message(viewer, s.referencedBy(message)); ok {
		shown.Referenced = &other
	}
	for _, c := range emulator.Flatten(message.Components) {
		if c.Type.IsSelect() {
			shown.Ticks[c.CustomID], _ = s.discord.As(viewer, message.ChannelID).Ticks(message.ID, c.CustomID) // a disabled menu has none
		}
	}
	return shown
}

func (s *server) referencedBy(message emulator.Message) emulator.ID {
	if message.Type == emulator.MessageThreadStarter {
		return message.ChannelID // a thread has the ID of the message that it began from
	}
	if message.ReplyTo == 0 && message.Origin != nil {
		if i, ok := s.discord.Interaction(message.Origin.ID); ok {
			return i.MessageID
		}
	}
	return message.ReplyTo
}

func (s *server) isDismissed(id emulator.ID) bool {
	_, dismissed := s.dismissed.Load(id)
	return dismissed
}

func (s *server) allMessages(v view) *listChange[messageView] {
	var change listChange[messageView]
	for _, message := range s.discord.Messages(v.User, v.Channel) {
		if !s.isDismissed(message.ID) {
			change.Changed = append(change.Changed, s.viewMessage(v.User, message))
		}
	}
	return &change
}

func (s *server) changedMessages(v view, ids map[emulator.ID]bool) *listChange[messageView] {
	var change listChange[messageView]
	for id := range ids {
		switch message, ok := s.discord.Message(v.User, id); {
		case !ok || s.isDismissed(id):
			change.Removed = append(change.Removed, id)
		case message.ChannelID == v.Channel:
			change.Changed = append(change.Changed, s.viewMessage(v.User, message))
		}
	}
	return change.unlessEmpty()
}

// latestMessages maps each channel to its newest message, from which the page marks unread channels.
func (s *server) latestMessages(viewer emulator.ID, channels []emulator.Channel) map[string]emulator.ID {
	latest := map[string]emulator.ID{}
	for _, channel := range channels {
		for _, message := range s.discord.MessagesBefore(viewer, channel.ID, 0, 1) {
			latest[channel.ID.String()] = message.ID
		}
	}
	return latest
}
