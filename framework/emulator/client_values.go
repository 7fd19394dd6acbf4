package emulator

import (
	"cmp"
	"fmt"
	"mime"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Values is what a user enters: options by name, or a modal's inputs by custom ID.
//
// A value is a string, number or bool, a [File], or for a user, role or channel that thing or its ID. Text is read
// as if typed, so "42", "true" and an ID in decimal do too. An input that takes several values takes a slice.
type Values map[string]any

// typed is a value as the text that a user would enter for it.
func typed(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case User:
		return v.ID.String()
	case Member:
		return v.User.ID.String()
	case Role:
		return v.ID.String()
	case Channel:
		return v.ID.String()
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// several is the elements of a slice, or a lone value as a list of one.
func several(value any) []any {
	v := reflect.ValueOf(value)
	switch {
	case value == nil:
		return nil
	case v.Kind() != reflect.Slice:
		return []any{value}
	}
	out := make([]any, v.Len())
	for i := range out {
		out[i] = v.Index(i).Interface()
	}
	return out
}

func (a *actor) resolve(kind string, id ID, value any) {
	if a.resolved == nil {
		a.resolved = map[string]map[ID]any{}
	}
	if a.resolved[kind] == nil {
		a.resolved[kind] = map[ID]any{}
	}
	a.resolved[kind][id] = value
}

// withResolved adds the details of all that the user picked.
func (a *actor) withResolved(data object) object {
	if a.resolved != nil {
		data["resolved"] = a.resolved
	}
	return data
}

// wireChannel is a channel as interactions carry it: with the user's permissions in place of the overwrites.
func (a *actor) wireChannel(ch *channel) object {
	out := a.d.wireChannel(ch)
	if ch.guild != nil {
		delete(out, "permission_overwrites")
		out["permissions"] = a.d.permissionsIn(ch, a.user.ID)
	}
	return out
}

// pick resolves a user, role or channel that the user's picker would offer.
func (a *actor) pick(kind OptionType, value any, channelTypes []ChannelType) (ID, error) {
	id, err := ParseID(typed(value))
	if err != nil {
		return 0, err
	}
	g := a.channel.guild
	if user, ok := a.d.users[id]; ok && (kind == OptionUser || kind == OptionMentionable) {
		a.resolve("users", id, user.wire())
		if g != nil && g.memberIDs.has(id) {
			member := g.members[id].wire()
			member.User, member.Deaf, member.Mute, member.Permissions = nil, nil, nil, new(a.d.permissionsIn(a.channel, id))
			a.resolve("members", id, member)
		}
		return id, nil
	}
	if g != nil && g.roles[id].ID != 0 && (kind == OptionRole || kind == OptionMentionable) {
		a.resolve("roles", id, a.d.wireRole(g, g.roles[id]))
		return id, nil
	}
	if ch := a.d.channels[id]; ch != nil && kind == OptionChannel && ch.guild == g && a.d.permissionsIn(ch, a.user.ID) != 0 &&
		(len(channelTypes) == 0 || slices.Contains(channelTypes, ch.Type)) {
		resolved := a.wireChannel(ch)
		resolved["app_permissions"] = a.d.permissionsIn(ch, a.d.bot.ID)
		a.resolve("channels", id, resolved)
		return id, nil
	}
	return 0, fmt.Errorf("%s is not among what the picker offers", id)
}

func (a *actor) upload(value any, fileTypes []string) (ID, error) {
	file, ok := value.(File)
	if !ok {
		return 0, fmt.Errorf("it takes a File, not a %T", value)
	}
	if err := a.checkFile(file, fileTypes); err != nil {
		return 0, err
	}
	attachment := a.d.storeFile(file)
	a.resolve("attachments", attachment.ID, attachment)
	return attachment.ID, nil
}

// checkFile takes types that are extensions, such as ".pdf", or the groups image, video and audio.
func (a *actor) checkFile(file File, types []string) error {
	limit := cmp.Or(a.UploadLimit, defaultFileLimit)
	extension := strings.ToLower(path.Ext(file.Name))
	fits := func(t string) bool {
		return strings.EqualFold(t, extension) || strings.HasPrefix(mime.TypeByExtension(extension), t+"/")
	}
	switch {
	case file.Name == "":
		return fmt.Errorf("the file has no name")
	case len(file.Data) > limit:
		return fmt.Errorf("%s is larger than %d MiB", file.Name, limit>>20)
	case len(types) > 0 && !slices.ContainsFunc(types, fits):
		return fmt.Errorf("%s is not of the types %v", file.Name, types)
	}
	return nil
}

func checkLength(text string, least, most int) error {
	if n := length(text); n < least || n > most {
		return fmt.Errorf("it takes %d to %d characters, not %d", least, most, n)
	}
	return nil
}
