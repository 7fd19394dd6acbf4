package emulator

import "fmt"

// JoinGuild has the user join the guild that the client's channel is in.
func (c Client) JoinGuild() error {
	return c.inGuild(func(g *guild) error { return c.d.admitMember(g, c.UserID, nil) })
}

// LeaveGuild has the user leave the guild that the client's channel is in.
func (c Client) LeaveGuild() error {
	return c.inGuild(func(g *guild) error { return c.d.removeMember(g, c.UserID) })
}

// SetNickname changes the user's own nickname; "" removes it.
func (c Client) SetNickname(nick string) error {
	return c.asMember(func(g *guild, member Member) error { return c.d.renameSelf(g, member, nick, "") })
}

// inGuild runs an act that concerns the channel's guild and not the channel, which the user need not see.
func (c Client) inGuild(do func(*guild) error) error {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	switch ch := d.channels[c.ChannelID]; {
	case d.running.Err() != nil:
		return errClosed
	case ch == nil || ch.guild == nil:
		return missing("guild channel", c.ChannelID)
	default:
		return do(ch.guild)
	}
}

func (c Client) asMember(do func(*guild, Member) error) error {
	return c.inGuild(func(g *guild) error {
		member, ok := g.members[c.UserID]
		if !ok {
			return fmt.Errorf("the user %s is not a member of %s", c.UserID, g.name)
		}
		return do(g, member)
	})
}
