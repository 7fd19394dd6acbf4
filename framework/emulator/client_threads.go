package emulator

import (
	"errors"
	"fmt"
)

// StartThread opens a public thread from a message, or with zero from none.
func (c Client) StartThread(messageID ID, name string) (Channel, error) {
	return act(c, func(a *actor) (thread Channel, err error) {
		var starter *message
		if messageID != 0 {
			if starter, err = a.public(messageID); err != nil {
				return thread, err
			}
		}
		return a.startThread(starter, threadBody{Name: name, Type: ChannelThread})
	})
}

// StartPrivateThread opens a thread that only its members and moderators see.
func (c Client) StartPrivateThread(name string) (Channel, error) {
	return act(c, func(a *actor) (Channel, error) {
		if a.channel.Type != ChannelText {
			return Channel{}, errors.New("only a text channel holds private threads")
		}
		return a.startThread(nil, threadBody{Name: name, Type: ChannelPrivateThread})
	})
}

// ForumPost is what a user enters to open a post.
type ForumPost struct {
	Title, Content string
	// Tags are by name.
	Tags  []string
	Files []File
}

// StartPost opens a post in the forum that the client is at. Its first message has the post's ID.
func (c Client) StartPost(post ForumPost) (Channel, error) {
	return act(c, func(a *actor) (thread Channel, err error) {
		if !a.channel.Type.IsForum() {
			return thread, fmt.Errorf("%s is no forum", a.channel.Name)
		}
		body := threadBody{Name: post.Title, Message: new(textBody(post.Content))}
		for _, name := range post.Tags {
			tag, ok := find(a.channel.Tags, func(t Tag) bool { return t.Name == name })
			if !ok {
				return thread, fmt.Errorf("%q is not among the tags %q", name, mapped(a.channel.Tags, func(t Tag) string { return t.Name }))
			}
			body.AppliedTags = append(body.AppliedTags, tag.ID)
		}
		if err := a.attach(body.Message, post.Files); err != nil {
			return thread, err
		}
		err = a.slowed(func() (err error) {
			thread, err = a.startThread(nil, body)
			return err
		})
		return thread, err
	})
}

func (a *actor) startThread(starter *message, body threadBody) (Channel, error) {
	if err := a.d.verified(a.channel.guild, a.user.ID); err != nil {
		return Channel{}, err
	}
	body.AutoArchive = a.channel.DefaultAutoArchive
	ch, err := a.d.startThread(a.channel, a.user, starter, body, "")
	if err != nil {
		return Channel{}, err
	}
	return ch.Channel, nil
}

// AddToThread brings a user, or the client's own, into the thread that the client is at.
func (c Client) AddToThread(userID ID) error {
	return c.inThread(func(a *actor) error { return a.d.addToThread(a.channel, a.user, userID) })
}

// RemoveFromThread takes a user, or the client's own, out of the thread that the client is at.
func (c Client) RemoveFromThread(userID ID) error {
	return c.inThread(func(a *actor) error { return a.d.removeFromThread(a.channel, a.user, userID) })
}

// EditThread renames, tags, archives or locks the thread that the client is at, as far as the user may.
// The function runs under the emulator's lock and must not call the emulator.
func (c Client) EditThread(change func(*Channel)) error {
	return c.inThread(func(a *actor) error {
		next := a.channel.edited(change)
		next.ParentID = a.channel.ParentID
		return a.d.editThread(a.channel, a.user, next, "")
	})
}

func (c Client) inThread(do func(*actor) error) error {
	return c.do(func(a *actor) error {
		if !a.channel.Type.IsThread() {
			return fmt.Errorf("%s is no thread", a.channel.Name)
		}
		return do(a)
	})
}
