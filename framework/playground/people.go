package playground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// joinGuild brings a user or the bot back, and lifts their ban if they have one.
func (s *server) joinGuild(r target) error {
	if _, banned := s.discord.Banned(s.guildID, r.ID); banned {
		if err := s.discord.Unban(s.guildID, r.ID); err != nil {
			return err
		}
	}
	return s.discord.AddMember(s.guildID, r.ID)
}

func (s *server) leaveGuild(r target) error { return s.discord.RemoveMember(s.guildID, r.ID) }

type voiceRequest struct {
	view
	Leave bool `json:"leave"`
}

func (s *server) moveVoice(r voiceRequest) error {
	if r.Leave {
		return s.client(r.view).LeaveVoice()
	}
	return s.client(r.view).JoinVoice(r.Channel)
}

type dmsRequest struct {
	target
	Allow bool `json:"allow"`
}

func (s *server) allowDMs(r dmsRequest) error { return s.discord.As(r.ID, 0).AllowDMs(r.Allow) }

type personRequest struct {
	target
	// Username is read only for a new user.
	Username string        `json:"username"`
	Locale   string        `json:"locale"`
	Nick     string        `json:"nick"`
	Roles    []emulator.ID `json:"roles"`
}

// savePerson changes a user, or makes one who joins the guild.
func (s *server) savePerson(r personRequest) (err error) {
	if r.Nick, err = tidyName("nickname", r.Nick, 0, 32); err != nil {
		return err
	}
	if r.ID == 0 {
		if r.ID, err = s.addPerson(r.Username); err != nil {
			return err
		}
	}
	if err := s.discord.As(r.ID, 0).SetLocale(r.Locale); err != nil {
		return err
	}
	if _, ok := s.discord.Member(s.guildID, r.ID); !ok {
		return nil
	}
	return s.discord.UpdateMember(s.guildID, r.ID, func(m *emulator.Member) { m.Nick, m.Roles = r.Nick, r.Roles })
}

func (s *server) addPerson(typed string) (emulator.ID, error) {
	name, err := tidyName("username", strings.TrimPrefix(strings.TrimSpace(typed), "@"), 2, 32)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(s.discord.Users(), func(u emulator.User) bool { return strings.EqualFold(u.Username, name) }) {
		return 0, fmt.Errorf("the username %s is taken", name)
	}
	user := s.discord.AddUser(emulator.User{Username: name})
	return user.ID, s.discord.AddMember(s.guildID, user.ID)
}
