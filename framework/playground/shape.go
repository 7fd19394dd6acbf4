package playground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// The page shapes the guild as its owner would, whoever the tab acts as.

func tidyName(what, typed string, least, most int) (string, error) {
	name := strings.Join(strings.Fields(typed), " ")
	if length := utf8.RuneCountInString(name); length < least || length > most {
		return "", fmt.Errorf("a %s has %d to %d characters, not %d", what, least, most, length)
	}
	return name, nil
}

type channelRequest struct {
	target
	// Type is read only for a new channel.
	Type     emulator.ChannelType `json:"type"`
	Name     string               `json:"name"`
	Topic    string               `json:"topic"`
	Category emulator.ID          `json:"category"`
	NSFW     bool                 `json:"nsfw"`
	Tags     []string             `json:"tags"`
}

func (s *server) saveChannel(_ context.Context, r channelRequest) (saved target, err error) {
	if r.Name, err = tidyName("channel's name", strings.TrimPrefix(strings.TrimSpace(r.Name), "#"), 1, 100); err != nil {
		return saved, err
	}
	if r.ID != 0 {
		return r.target, s.discord.UpdateChannel(r.ID, r.apply)
	}
	channel := emulator.Channel{Type: r.Type}
	r.apply(&channel)
	channel, err = s.discord.AddChannel(s.guildID, channel)
	return target{channel.ID}, err
}

func (r channelRequest) apply(channel *emulator.Channel) {
	channel.Name, channel.Topic, channel.ParentID, channel.NSFW = r.Name, r.Topic, r.Category, r.NSFW
	if !channel.Type.IsVoice() && channel.Type != emulator.ChannelCategory {
		channel.Name = strings.ReplaceAll(strings.ToLower(r.Name), " ", "-") // as Discord's app does
	}
	if !channel.Type.IsForum() {
		return
	}
	// The tags that stay keep their IDs, and so their posts.
	channel.Tags = slices.DeleteFunc(channel.Tags, func(tag emulator.Tag) bool { return !slices.Contains(r.Tags, tag.Name) })
	for _, name := range r.Tags {
		if !slices.ContainsFunc(channel.Tags, func(tag emulator.Tag) bool { return tag.Name == name }) {
			channel.Tags = append(channel.Tags, emulator.Tag{Name: name})
		}
	}
}

type overwriteRequest struct {
	Channel emulator.ID `json:"channel"`
	emulator.Overwrite
}

func (s *server) saveOverwrite(r overwriteRequest) error {
	return s.discord.SetOverwrite(r.Channel, r.Overwrite)
}

func (s *server) saveRole(role emulator.Role) (err error) {
	if role.Name, err = tidyName("role's name", role.Name, 1, 100); err != nil {
		return err
	}
	if role.ID == 0 {
		_, err = s.discord.AddRole(s.guildID, role)
		return err
	}
	return s.discord.UpdateRole(s.guildID, role.ID, func(old *emulator.Role) { *old = role })
}
