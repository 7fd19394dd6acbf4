package bottest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// Message follows one message in Discord, so it always shows the present. As the result of an action,
// it is the last message that the bot sent or updated in answer.
type Message struct {
	// Interaction is the action that this answers, or nil.
	Interaction *emulator.Interaction

	bot *Bot
	id  emulator.ID
	// channel is set for what a user wrote, so that its answer is found even if it has been deleted.
	channel emulator.ID
}

// Now returns the message as it stands. It fails the test if there is none.
func (m *Message) Now() emulator.Message {
	t := m.bot.t
	t.Helper()
	if m.Interaction == nil {
		message, ok := m.bot.Discord.Message(0, m.id)
		if !ok {
			t.Fatalf("message %s is gone", m.id)
		}
		return message
	}
	messages := m.Interaction.Messages()
	if len(messages) == 0 {
		t.Fatalf("the action has no message: %s", whyNoMessage(m.Interaction.Outcome()))
	}
	return messages[len(messages)-1]
}

func whyNoMessage(outcome emulator.Outcome) string {
	switch {
	case outcome.Err != nil:
		return outcome.Err.Error()
	case outcome.Callback == 0:
		return "the bot has not answered; it is stopped, or NoWait needs a Settle"
	case outcome.Modal != nil:
		return fmt.Sprintf("the bot opened the modal %q", outcome.Modal.Title)
	case outcome.Callback == emulator.CallbackDeferredUpdate:
		return "the bot acknowledged it and showed nothing"
	default:
		return "the bot's answer has been deleted"
	}
}

// Exists reports whether there is such a message now, so false once it has been deleted.
func (m *Message) Exists() bool {
	if m.Interaction != nil {
		return len(m.Interaction.Messages()) > 0
	}
	_, ok := m.bot.Discord.Message(0, m.id)
	return ok
}

// ID returns the message's ID.
func (m *Message) ID() emulator.ID {
	m.bot.t.Helper()
	return m.Now().ID
}

// Text returns all that can be read: the content, text displays, and the embeds' texts, a line each.
func (m *Message) Text() string {
	m.bot.t.Helper()
	message := m.Now()
	parts := []string{message.Text()}
	for _, embed := range message.Embeds {
		parts = append(parts, embed.Author.Name, embed.Title, embed.Description)
		for _, field := range embed.Fields {
			parts = append(parts, field.Name, field.Value)
		}
		parts = append(parts, embed.Footer.Text)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// Component returns the first button with this label or emoji, or menu with this placeholder.
func (m *Message) Component(label string) emulator.Component {
	m.bot.t.Helper()
	var labels []string
	for _, c := range emulator.Flatten(m.Now().Components) {
		if c.Type != emulator.Button && !c.Type.IsSelect() {
			continue
		}
		if c.Label == label || c.Type.IsSelect() && c.Placeholder == label || c.Emoji != nil && c.Emoji.String() == label {
			return c
		}
		name := c.Label + c.Placeholder
		if name == "" && c.Emoji != nil {
			name = c.Emoji.String()
		}
		labels = append(labels, name)
	}
	m.bot.t.Fatalf("the message %q has no component %q; it has %q", m.Text(), label, labels)
	return emulator.Component{}
}

func (m *Message) onlyMenu() emulator.Component {
	m.bot.t.Helper()
	menus := slices.DeleteFunc(emulator.Flatten(m.Now().Components), func(c emulator.Component) bool { return !c.Type.IsSelect() })
	if len(menus) != 1 {
		m.bot.t.Fatalf("the message has %d select menus; with several, use SelectIn", len(menus))
	}
	return menus[0]
}

// Modal returns the modal that the action opened. It fails the test if there is none.
func (m *Message) Modal() emulator.Modal {
	m.bot.t.Helper()
	if m.Interaction == nil || m.Interaction.Outcome().Modal == nil {
		m.bot.t.Fatalf("the bot opened no modal; it said %q", m.Text())
	}
	return *m.Interaction.Outcome().Modal
}

// WantText asserts that [Message.Text] is exactly text.
func (m *Message) WantText(text string) *Message {
	m.bot.t.Helper()
	return m.want(m.Text() == text, "to say %q", text)
}

// WantContains asserts that [Message.Text] contains each of the parts.
func (m *Message) WantContains(parts ...string) *Message {
	m.bot.t.Helper()
	for _, part := range parts {
		m.want(strings.Contains(m.Text(), part), "to contain %q", part)
	}
	return m
}

// WantPrivate asserts that only the acting user sees the message.
func (m *Message) WantPrivate() *Message {
	m.bot.t.Helper()
	return m.want(m.Now().Private(), "to be private")
}

// WantPublic asserts that the whole channel sees the message.
func (m *Message) WantPublic() *Message {
	m.bot.t.Helper()
	return m.want(!m.Now().Private(), "to be public")
}

// WantNotified asserts that the message pinged just these users, and no role. An edit pings nobody.
func (m *Message) WantNotified(users ...*User) *Message {
	m.bot.t.Helper()
	got, want := m.Now().Notified, make([]emulator.ID, len(users))
	for i, user := range users {
		want[i] = user.ID
	}
	slices.Sort(want)
	return m.want(slices.Equal(got.Users, want) && len(got.Roles) == 0 && !got.Everyone,
		"to notify %s, not %s (everyone: %t)", m.bot.show(want), m.bot.show(slices.Concat(got.Users, got.Roles)), got.Everyone)
}

func (m *Message) want(ok bool, format string, args ...any) *Message {
	m.bot.t.Helper()
	if !ok {
		m.bot.t.Errorf("want the message "+format+"; it says %q", append(args, m.Text())...)
	}
	return m
}
