package emulator

import (
	"fmt"
	"slices"
)

// Where an application is installed, as keys of authorizing_integration_owners.
const (
	guildInstall = "0"
	userInstall  = "1"
)

var errFollowUpCap = &apiError{status: 400, code: 40094, message: "This interaction has hit the maximum number of follow up messages"}

// InstallApp adds the application to the user's account, or removes it. Its commands for user installs are then
// offered to them everywhere, also in guilds that the bot is not in.
func (c Client) InstallApp(installed bool) error {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	if _, ok := d.users[c.UserID]; !ok {
		return missing("user", c.UserID)
	}
	if d.app.InstalledBy.add(c.UserID); !installed {
		d.app.InstalledBy.remove(c.UserID)
	}
	d.changed(Change{Kind: CommandsChanged})
	return nil
}

// owners is who has installed the application where the user is. In the bot's direct messages the guild is "0".
func (a *actor) owners() object {
	owners := object{}
	if a.channel.guild == nil || a.d.botGuilds.has(a.channel.GuildID) {
		owners[guildInstall] = a.channel.GuildID.String()
	}
	if a.d.app.InstalledBy.has(a.user.ID) {
		owners[userInstall] = a.user.ID.String()
	}
	return owners
}

// ownersOf is those owners for whose kind of installation a command is meant.
func (a *actor) ownersOf(c Command) object {
	owners := a.owners()
	for kind, key := range []string{guildInstall, userInstall} {
		if !slices.Contains(c.IntegrationTypes, kind) && (c.IntegrationTypes != nil || key == userInstall) {
			delete(owners, key)
		}
	}
	return owners
}

// reach checks that an interaction gets to the application. Anyone can use the components on a message
// that another user's installation made.
func (a *actor) reach(i *Interaction) error {
	if m := a.d.messages[i.MessageID]; len(i.metadata.Owners) == 0 && m != nil && m.metadata != nil && m.metadata.Owners[userInstall] != nil {
		i.metadata.Owners[userInstall] = m.metadata.Owners[userInstall]
	}
	if len(i.metadata.Owners) == 0 {
		return fmt.Errorf("the bot is not in %s", a.channel.guild.name)
	}
	return nil
}

// limitGuest holds a reply to the limits of an application that is not installed in the guild.
func (i *Interaction) limitGuest(m *message) error {
	if i.GuildID == 0 || i.d.botGuilds.has(i.GuildID) || i.metadata.Owners[userInstall] == nil {
		return nil
	}
	if !i.d.permissionsIn(m.channel, i.User.ID).Has(UseExternalApps) {
		m.Flags |= FlagEphemeral
	}
	if len(without(i.messages, func(id ID) bool { return id == i.original })) >= 5 {
		return errFollowUpCap
	}
	return nil
}
