package playground

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// furnisher makes the guild what a [World] describes. It applies an entry only when that is new or has been edited,
// so what was done from the page or by the bot stays.
type furnisher struct {
	discord *emulator.Discord
	guildID emulator.ID
	// applied maps an entry's name to its JSON.
	applied sync.Map
}

func (f *furnisher) once(name string, entry any, apply func() error) error {
	text, err := json.Marshal(entry)
	if before, _ := f.applied.Load(name); err == nil && before != string(text) {
		err = apply()
	}
	if err != nil {
		return fmt.Errorf("the World's %s: %w", name, err)
	}
	f.applied.Store(name, string(text))
	return nil
}

func (f *furnisher) furnish(w World) error {
	w = w.completed()
	if err := w.checkNames(); err != nil {
		return fmt.Errorf("the World: %w", err)
	}
	err := errors.Join(
		f.once("guild", []string{w.Name, w.Locale}, func() error {
			return f.discord.UpdateGuild(f.guildID, func(g *emulator.Guild) { g.Name, g.Locale = w.Name, w.Locale })
		}),
		f.once("BotPermissions", w.BotPermissions, func() error { return f.permitBot(w.BotPermissions) }))
	for _, role := range w.Roles {
		unranked := role
		unranked.Position = 0 // a new neighbour moves it, and that is no edit
		err = errors.Join(err,
			f.once("role "+role.Name, unranked, func() error { return f.saveRole(role) }),
			f.once("rank of "+role.Name, role.Position, func() error { return f.rankRole(role) }))
	}
	for _, user := range w.Users {
		err = errors.Join(err, f.once("user "+user.Name, user, func() error { return f.saveUser(user) }))
	}
	for i, channel := range w.Channels {
		err = errors.Join(err, f.once("channel "+channel.Name, channel, func() error { return f.saveChannel(channel, i+1) }))
	}
	return err
}

func (f *furnisher) guild() emulator.Guild {
	guild, _ := f.discord.Guild(f.guildID) // nothing can delete it
	return guild
}

func (f *furnisher) channel(name string) (emulator.ID, error) {
	name = strings.TrimPrefix(name, "#")
	for _, channel := range f.guild().Channels {
		if channel.Name == name && !channel.Type.IsThread() {
			return channel.ID, nil
		}
	}
	return 0, fmt.Errorf("there is no channel #%s", name)
}

func (f *furnisher) role(name string) (emulator.ID, error) {
	name = strings.TrimPrefix(name, "@")
	for _, role := range f.guild().Roles {
		if strings.TrimPrefix(role.Name, "@") == name {
			return role.ID, nil
		}
	}
	return 0, fmt.Errorf("there is no role @%s", name)
}

func (f *furnisher) user(name string) (emulator.ID, bool) {
	for _, user := range f.discord.Users() {
		if user.Username == strings.TrimPrefix(name, "@") {
			return user.ID, true
		}
	}
	return 0, false
}

func (f *furnisher) roleOrUser(name string) (emulator.ID, error) {
	if id, ok := f.user(name); ok {
		return id, nil
	}
	return f.role(name)
}

// permitBot also holds for a bot that has left the guild, when it joins again.
func (f *furnisher) permitBot(permissions emulator.Permissions) error {
	f.discord.SetInvitePermissions(permissions)
	if role := f.guild().BotRoleID; role != 0 {
		return f.discord.UpdateRole(f.guildID, role, func(r *emulator.Role) { r.Permissions = permissions })
	}
	return nil
}

func (f *furnisher) rankRole(role emulator.Role) error {
	for _, old := range f.guild().Roles {
		if old.Name == role.Name && old.Position != role.Position {
			return f.discord.UpdateRole(f.guildID, old.ID, func(r *emulator.Role) { r.Position = role.Position })
		}
	}
	return nil
}

func (f *furnisher) saveRole(role emulator.Role) error {
	if id, err := f.role(role.Name); err == nil {
		return f.discord.UpdateRole(f.guildID, id, func(old *emulator.Role) { *old = role })
	}
	_, err := f.discord.AddRole(f.guildID, role)
	return err
}

func (f *furnisher) saveUser(user User) error {
	var roles []emulator.ID
	for _, name := range user.Roles {
		role, err := f.role(name)
		if err != nil {
			return err
		}
		roles = append(roles, role)
	}
	id, known := f.user(user.Name)
	if !known {
		id = f.discord.AddUser(emulator.User{Username: user.Name}).ID
	}
	if user.Locale != "" {
		if err := f.discord.As(id, 0).SetLocale(user.Locale); err != nil {
			return err
		}
	}
	if _, joined := f.discord.Member(f.guildID, id); joined {
		return f.discord.UpdateMember(f.guildID, id, func(m *emulator.Member) { m.Roles = roles })
	}
	return f.discord.AddMember(f.guildID, id, roles...)
}

func (f *furnisher) saveChannel(c Channel, position int) error {
	spec := emulator.Channel{Name: c.Name, Topic: c.Topic, Type: c.Type, Position: position}
	var err error
	if spec.Overwrites, err = f.overwrites(c); err == nil && c.Category != "" {
		spec.ParentID, err = f.channel(c.Category)
	}
	if err != nil {
		return err
	}
	id, missing := f.channel(c.Name)
	old, _ := f.discord.Channel(id)
	for _, name := range c.Tags {
		tag := emulator.Tag{Name: name}
		if at := slices.IndexFunc(old.Tags, func(t emulator.Tag) bool { return t.Name == name }); at >= 0 {
			tag = old.Tags[at] // its posts keep it
		}
		spec.Tags = append(spec.Tags, tag)
	}
	switch {
	case missing != nil:
		_, err = f.discord.AddChannel(f.guildID, spec)
		return err
	case old.Type != c.Type:
		return errors.New("a channel cannot change its Type; rename it, or press Reset")
	}
	return f.discord.UpdateChannel(id, func(ch *emulator.Channel) {
		ch.Topic, ch.ParentID, ch.Tags, ch.Overwrites = spec.Topic, spec.ParentID, spec.Tags, spec.Overwrites
	})
}

func (f *furnisher) overwrites(c Channel) (overwrites []emulator.Overwrite, err error) {
	var denied emulator.Permissions
	for _, name := range c.VisibleTo {
		id, err := f.roleOrUser(name)
		if err != nil {
			return nil, err
		}
		denied, overwrites = emulator.ViewChannel, append(overwrites, emulator.Overwrite{ID: id, Allow: emulator.ViewChannel})
	}
	for _, name := range c.Silenced {
		id, err := f.roleOrUser(name)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(overwrites, func(o emulator.Overwrite) bool { return o.ID == id })
		if at < 0 {
			at, overwrites = len(overwrites), append(overwrites, emulator.Overwrite{ID: id})
		}
		overwrites[at].Deny = emulator.SendMessages | emulator.SendMessagesInThreads | emulator.AddReactions | emulator.Speak
	}
	if c.ReadOnly {
		denied |= emulator.SendMessages
	}
	if denied == 0 {
		return overwrites, nil
	}
	return append(overwrites, emulator.Overwrite{ID: f.guildID, Deny: denied}, emulator.Overwrite{ID: f.discord.Bot().ID, Allow: denied}), nil
}
