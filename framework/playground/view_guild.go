package playground

import (
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// guildView is the guild as one user sees it from one channel. Its channels end with their direct messages.
type guildView struct {
	emulator.Guild
	Bot             emulator.User      `json:"bot"`
	Members         []emulator.Member  `json:"members"`
	Commands        []emulator.Command `json:"commands"`
	ManagesMessages bool               `json:"manages_messages"`
	// FilesAt begins the URL of every upload.
	FilesAt string `json:"files_at"`
}

// look returns the view nearest to the wanted one. Its user may have been banned, its channel
// deleted, or both may be from an earlier run.
func (s *server) look(wanted view) (view, guildView) {
	guild, _ := s.discord.Guild(s.guildID) // nothing can delete it
	if member, ok := s.discord.Member(s.guildID, wanted.User); !ok || member.User.Bot {
		wanted.User = guild.OwnerID
	}
	guild.Channels = slices.DeleteFunc(slices.Clone(guild.Channels), func(channel emulator.Channel) bool {
		return !s.discord.Permissions(wanted.User, channel.ID).Has(emulator.ViewChannel)
	})
	direct, _ := s.discord.OpenDM(wanted.User) // the user exists
	direct.Name = s.discord.Bot().Username
	guild.Channels = append(guild.Channels, direct)
	if !slices.ContainsFunc(guild.Channels, func(channel emulator.Channel) bool { return channel.ID == wanted.Channel }) {
		wanted.Channel = guild.Channels[0].ID
	}
	commands, _ := s.client(wanted).Commands() // none, if the channel went just now
	return wanted, guildView{
		Guild:           guild,
		Bot:             s.discord.Bot(),
		Members:         s.discord.Members(s.guildID),
		Commands:        append([]emulator.Command{}, commands...),
		ManagesMessages: s.managesMessages(wanted),
		FilesAt:         strings.TrimSuffix(s.discord.URL(), "/api/v10") + "/attachments/",
	}
}
