package bottest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// Options is what a user enters: a command's options, or a modal's inputs, by name.
// A value is text, a number, a bool, a [*User], an emulator.Role, Channel or File, or a slice of them.
type Options = emulator.Values

// User acts on the bot. An action that a real Discord client would not allow fails the test.
// An action on a message takes place in that message's channel.
type User struct {
	emulator.User
	bot    *Bot
	client emulator.Client
	noWait bool
}

// String returns the user's ID, which is how [Options] take a user.
func (u *User) String() string { return u.ID.String() }

// Client returns the user's client in the emulator, whose actions return errors instead of failing the test.
func (u *User) Client() emulator.Client { return u.client }

// In returns the same user, acting in another channel.
func (u *User) In(channel emulator.ID) *User {
	moved := *u
	moved.client.ChannelID = channel
	return &moved
}

// InDM returns the same user, acting in direct messages with the bot.
func (u *User) InDM() *User {
	u.bot.t.Helper()
	channel, err := u.bot.Discord.OpenDM(u.ID)
	u.bot.must(err, "open a DM")
	return u.In(channel.ID)
}

// Speaking returns the same user, with their app set to another language.
func (u *User) Speaking(locale discord.Locale) *User {
	translated := *u
	translated.client.Locale = string(locale)
	return &translated
}

// NoWait returns the same user, whose actions do not wait for the bot. Several can then be in progress at once,
// until [Bot.Settle].
func (u *User) NoWait() *User {
	hasty := *u
	hasty.noWait = true
	return &hasty
}

// HasRole reports whether the user has the role now.
func (u *User) HasRole(role emulator.Role) bool {
	member, _ := u.bot.Discord.Member(u.bot.GuildID, u.ID)
	return slices.Contains(member.Roles, role.ID)
}

// Slash runs a slash command. The name includes any subcommand, as in "roles create".
func (u *User) Slash(name string, options ...Options) *Message {
	u.bot.t.Helper()
	values := merge(options)
	return u.interact("runs /"+name+u.bot.describe(values), func() (*emulator.Interaction, error) { return u.client.Slash(name, values) })
}

// Autocomplete types the option focused, whose text so far is among the options, and returns the suggestions.
func (u *User) Autocomplete(name, focused string, options ...Options) []emulator.Choice {
	u.bot.t.Helper()
	values := merge(options)
	typed := u.interact(fmt.Sprintf("types %s of /%s%s", focused, name, u.bot.describe(values)), func() (*emulator.Interaction, error) {
		return u.client.Autocomplete(name, focused, values)
	}).Interaction
	<-typed.Done() // with NoWait, nothing else has waited for the suggestions
	return typed.Outcome().Choices
}

// UserCommand runs a command from another user's context menu.
func (u *User) UserCommand(name string, target *User) *Message {
	u.bot.t.Helper()
	return u.interact(fmt.Sprintf("runs %q on %s", name, target.Username), func() (*emulator.Interaction, error) {
		return u.client.UserCommand(name, target.ID)
	})
}

// MessageCommand runs a command from a message's context menu.
func (u *User) MessageCommand(name string, target *Message) *Message {
	u.bot.t.Helper()
	client, id := u.at(target)
	return u.interact(fmt.Sprintf("runs %q on a message", name), func() (*emulator.Interaction, error) { return client.MessageCommand(name, id) })
}

// Click presses the message's button that has this label, or this emoji.
func (u *User) Click(message *Message, label string) *Message {
	u.bot.t.Helper()
	client, id := u.at(message)
	button := message.Component(label)
	if button.CustomID == "" {
		u.bot.t.Fatalf("%q is a link or a premium button, whose clicks Discord does not send to the bot", label)
	}
	return u.interact(fmt.Sprintf("clicks %q", label), func() (*emulator.Interaction, error) { return client.Click(id, button.CustomID) })
}

// Select submits the message's only select menu with exactly these values. A value is an option's value or label,
// or a user, role or channel's ID. As in Discord's app, a pick that the menu still shows cannot be sent again.
func (u *User) Select(message *Message, values ...string) *Message {
	u.bot.t.Helper()
	return u.choose(message, message.onlyMenu(), "selects", emulator.Client.Select, values)
}

// SelectIn is like Select, for the menu that has this placeholder.
func (u *User) SelectIn(message *Message, placeholder string, values ...string) *Message {
	u.bot.t.Helper()
	return u.choose(message, message.Component(placeholder), "selects", emulator.Client.Select, values)
}

// Tick clicks values in the message's only select menu, and submits them with whatever it still shows ticked:
// the user's last pick, unless the message has been updated since. Clicking a ticked value unticks it.
func (u *User) Tick(message *Message, values ...string) *Message {
	u.bot.t.Helper()
	return u.choose(message, message.onlyMenu(), "ticks", emulator.Client.Tick, values)
}

// Reopen leaves the channel and comes back, which makes Discord's app forget the user's picks in its menus.
func (u *User) Reopen() {
	u.bot.t.Helper()
	u.act("reopens the channel", u.client.Reopen)
}

type menuAction func(c emulator.Client, message emulator.ID, customID string, values ...string) (*emulator.Interaction, error)

func (u *User) choose(message *Message, menu emulator.Component, verb string, send menuAction, picks []string) *Message {
	u.bot.t.Helper()
	client, id := u.at(message)
	values := slices.Clone(picks)
	for i, pick := range picks {
		byValue := slices.ContainsFunc(menu.Options, func(o emulator.SelectOption) bool { return o.Value == pick })
		if at := slices.IndexFunc(menu.Options, func(o emulator.SelectOption) bool { return o.Label == pick }); at >= 0 && !byValue {
			values[i] = menu.Options[at].Value
		}
	}
	return u.interact(verb+" "+u.bot.show(picks), func() (*emulator.Interaction, error) { return send(client, id, menu.CustomID, values...) })
}

// Submit fills in the modal that an earlier action opened. Inputs are named like options: a field Subject is "subject".
func (u *User) Submit(opened *Message, inputs ...Options) *Message {
	u.bot.t.Helper()
	values, title := merge(inputs), opened.Modal().Title
	return u.interact(fmt.Sprintf("submits %q%s", title, u.bot.describe(values)), func() (*emulator.Interaction, error) {
		return u.In(opened.Interaction.ChannelID).client.Submit(opened.Interaction, values)
	})
}

// Forge sends an interaction that no up-to-date client would, such as an unknown custom ID. on may be nil.
func (u *User) Forge(kind emulator.InteractionType, on *Message, data map[string]any) *Message {
	u.bot.t.Helper()
	var id emulator.ID
	if on != nil {
		id = on.ID()
	}
	return u.interact(fmt.Sprintf("forges %v", data), func() (*emulator.Interaction, error) { return u.client.Forge(kind, id, data) })
}

func (u *User) interact(what string, send func() (*emulator.Interaction, error)) *Message {
	b := u.bot
	b.t.Helper()
	answer := &Message{bot: b}
	u.act(what, func() (err error) {
		if answer.Interaction, err = send(); err == nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.unsettled = append(b.unsettled, answer.Interaction)
		}
		return err
	})
	return answer
}

func (u *User) act(what string, do func() error) {
	u.bot.t.Helper()
	u.bot.journal.note("%s %s", u.Username, what)
	u.bot.must(do(), u.Username+" "+what)
	if !u.noWait {
		u.bot.Settle()
	}
}

func merge(options []Options) Options {
	merged := Options{}
	for _, more := range options {
		maps.Copy(merged, more)
	}
	return merged
}
