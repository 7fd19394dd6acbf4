package emulator

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Post writes a message.
func (c Client) Post(content string, files ...File) (Message, error) {
	return c.write(textBody(content), files)
}

// Reply answers a message, and pings its author.
func (c Client) Reply(messageID ID, content string, files ...File) (Message, error) {
	body := textBody(content)
	body.Reference = &messageReference{MessageID: messageID}
	return c.write(body, files)
}

// Forward posts a copy of a message, from any channel that the user can read, in the client's channel.
func (c Client) Forward(messageID ID) (Message, error) {
	source, ok := c.d.Message(c.UserID, messageID)
	if !ok {
		return Message{}, missing("message that the user can see", messageID)
	}
	return c.write(messageBody{Reference: &messageReference{Type: referenceForward, ChannelID: source.ChannelID, MessageID: messageID}}, nil)
}

// PostSticker sends a sticker.
func (c Client) PostSticker(stickerID ID) (Message, error) {
	return c.write(messageBody{StickerIDs: []ID{stickerID}}, nil)
}

// PostPoll starts a poll that takes one answer from each user and runs for a day.
func (c Client) PostPoll(question string, answers ...string) (Message, error) {
	poll := &pollBody{Answers: mapped(answers, func(text string) pollAnswerBody { return pollAnswerBody{pollMedia{Text: text}} })}
	poll.Question.Text = question
	return c.write(messageBody{Poll: poll}, nil)
}

func textBody(content string) messageBody {
	return messageBody{Content: optional[string]{true, content}}
}

func (c Client) write(body messageBody, files []File) (Message, error) {
	return act(c, func(a *actor) (posted Message, err error) {
		if err := a.attach(&body, files); err != nil {
			return posted, err
		}
		if err := a.d.maySend(a.channel, a.user.ID, body); err != nil {
			return posted, err
		}
		err = a.slowed(func() error {
			m, err := a.d.send(a.channel, a.user, body)
			if err == nil {
				posted = m.Message
			}
			return err
		})
		return posted, err
	})
}

func (a *actor) attach(body *messageBody, files []File) error {
	body.fileLimit = a.UploadLimit
	for _, file := range files {
		if err := a.checkFile(file, nil); err != nil {
			return err
		}
		body.uploads = append(body.uploads, upload{File: file})
	}
	return nil
}

// slowed sends something, unless the channel's slowmode has the user wait.
func (a *actor) slowed(send func() error) error {
	ch, now := a.channel, a.d.Now()
	if ch.Slowmode == 0 || a.permissions.Has(BypassSlowmode) {
		return send()
	}
	if wait := ch.lastSent[a.user.ID].Add(time.Duration(ch.Slowmode) * time.Second).Sub(now); wait > 0 {
		return fmt.Errorf("slowmode has %s wait another %s", a.user.Username, wait.Round(time.Second))
	}
	if err := send(); err != nil {
		return err
	}
	if ch.lastSent == nil {
		ch.lastSent = map[ID]time.Time{}
	}
	ch.lastSent[a.user.ID] = now
	return nil
}

// Edit changes the text of the user's own message.
func (c Client) Edit(messageID ID, content string) error {
	return c.onPublic(messageID, func(m *message) error {
		if m.Author.ID != c.UserID {
			return errNotAuthor
		}
		if err := c.d.mayChange(m, c.UserID); err != nil {
			return err
		}
		return c.d.editAsUser(m, textBody(content))
	})
}

// Delete deletes the user's own message, or with [ManageMessages] anyone's.
func (c Client) Delete(messageID ID) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.deleteAs(c.UserID, m, "") })
}

// Type shows the user as typing.
func (c Client) Type() error {
	return c.do(func(a *actor) error { return a.d.startTyping(a.channel, a.user.ID) })
}

// Pin pins a message, which takes [PinMessages].
func (c Client) Pin(messageID ID) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.setPinned(m, c.d.users[c.UserID], true, "") })
}

// Unpin takes a pin away.
func (c Client) Unpin(messageID ID) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.setPinned(m, c.d.users[c.UserID], false, "") })
}

// Publish sends a message of an announcement channel to the channels that follow it.
func (c Client) Publish(messageID ID) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.crosspost(m, c.UserID) })
}

// Vote makes the answers with these texts the user's vote in a poll. With none it takes the vote back.
func (c Client) Vote(messageID ID, answers ...string) error {
	return c.onPublic(messageID, func(m *message) error {
		c.d.endDuePolls()
		switch {
		case m.Poll == nil:
			return errors.New("the message is no poll")
		case m.Poll.Ended:
			return errPollExpired
		case len(answers) > 1 && !m.Poll.Multiple:
			return errors.New("the poll takes one answer")
		}
		offered := mapped(m.Poll.Answers, func(a PollAnswer) string { return a.Text })
		ids := mapped(answers, func(text string) int { return slices.Index(offered, text) + 1 })
		if at := slices.Index(ids, 0); at >= 0 {
			return fmt.Errorf("%q is not among the answers %q", answers[at], offered)
		}
		c.d.vote(m, c.UserID, ids)
		return nil
	})
}
