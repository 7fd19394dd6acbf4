package playground

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// guildView is the guild as one user sees it from one channel. Its channels end with their direct messages,
// which is all that is left to one who is no member.
type guildView struct {
	emulator.Guild
	Bot      emulator.User         `json:"bot"`
	Presence emulator.Presence     `json:"presence"`
	People   []personView          `json:"people"`
	Members  []emulator.Member     `json:"members"`
	Voice    []emulator.VoiceState `json:"voice,omitempty"`
	Commands []emulator.Command    `json:"commands"`
	Withheld []withheldView        `json:"withheld,omitempty"`
	// Permissions are the user's in the channel.
	Permissions emulator.Permissions `json:"permissions"`
	Locales     []string             `json:"locales"`
	// FilesAt begins the URL of every upload.
	FilesAt string `json:"files_at"`
}

// personView is someone to act as, in the guild or not.
type personView struct {
	emulator.User
	Locale    string `json:"locale"`
	BlocksDMs bool   `json:"blocks_dms"`
	Banned    bool   `json:"banned"`
	BanReason string `json:"ban_reason,omitempty"`
}

type withheldView struct {
	emulator.WithheldCommand
	// OfferedTo lists the members who may run it here.
	OfferedTo []emulator.ID `json:"offered_to,omitempty"`
}

// look returns the view nearest to the wanted one. Its channel may have been deleted or hidden,
// and its user may be from an earlier run.
func (s *server) look(wanted view) (view, guildView) {
	guild, _ := s.discord.Guild(s.guildID) // nothing can delete it
	if user, ok := s.discord.User(wanted.User); !ok || user.Bot {
		wanted.User = guild.OwnerID
	}
	guild.Channels = slices.DeleteFunc(slices.Clone(guild.Channels), func(channel emulator.Channel) bool {
		return !s.discord.Permissions(wanted.User, channel.ID).Has(emulator.ViewChannel)
	})
	direct, _ := s.discord.OpenDM(wanted.User) // the user exists
	direct.Name = s.discord.Bot().Username
	guild.Channels = append(guild.Channels, direct)
	opens := func(channel emulator.Channel) bool { return channel.Type != emulator.ChannelCategory }
	if !slices.ContainsFunc(guild.Channels, func(channel emulator.Channel) bool { return channel.ID == wanted.Channel && opens(channel) }) {
		wanted.Channel = guild.Channels[slices.IndexFunc(guild.Channels, opens)].ID
	}
	members := s.discord.Members(s.guildID)
	commands, _ := s.client(wanted).Commands() // none, if the channel went just now
	return wanted, guildView{
		Guild:       guild,
		Bot:         s.discord.Bot(),
		Presence:    s.discord.Presence(),
		People:      s.people(),
		Members:     members,
		Voice:       s.discord.VoiceStates(s.guildID),
		Commands:    append([]emulator.Command{}, commands...),
		Withheld:    s.withheld(wanted, members),
		Permissions: s.discord.Permissions(wanted.User, wanted.Channel),
		Locales:     emulator.Locales(),
		FilesAt:     strings.TrimSuffix(s.discord.URL(), "/api/v10") + "/attachments/",
	}
}

func (s *server) people() (people []personView) {
	for _, user := range s.discord.Users() {
		if !user.Bot {
			reason, banned := s.discord.Banned(s.guildID, user.ID)
			people = append(people, personView{user, cmp.Or(user.Locale, "en-US"), user.BlocksDMs, banned, reason})
		}
	}
	return people
}

func (s *server) withheld(v view, members []emulator.Member) (views []withheldView) {
	commands, _ := s.client(v).Withheld() // none, if the channel went just now
	if len(commands) == 0 {
		return nil
	}
	offeredTo := map[emulator.ID][]emulator.ID{}
	for _, member := range members {
		if member.User.Bot {
			continue
		}
		offered, _ := s.discord.As(member.User.ID, v.Channel).Commands() // none, if they cannot see the channel
		for _, command := range offered {
			offeredTo[command.ID] = append(offeredTo[command.ID], member.User.ID)
		}
	}
	for _, command := range commands {
		views = append(views, withheldView{command, offeredTo[command.ID]})
	}
	return views
}
