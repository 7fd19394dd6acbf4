package settings

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	longestTitle = 45
	// longestLogged is the room for an old or a new value in the audit log.
	longestLogged = 700
)

type (
	channelPick struct {
		At place `json:"at"`
	}
	rolePick   channelPick
	choicePick channelPick

	editing struct {
		At    place  `json:"at"`
		Draft string `json:"draft,omitempty"`
	}
	lineForm struct {
		At    place  `json:"at"`
		Value string `label:"settings.form.value" desc:"settings.form.blank" default:""`
	}
	paragraphForm struct {
		At    place  `json:"at"`
		Value string `label:"settings.form.value" desc:"settings.form.blank" default:"" style:"paragraph"`
	}

	// resetting resets a setting, or once it is confirmed all of a plugin's.
	resetting struct {
		At        place `json:"at"`
		Confirmed bool  `json:"confirmed,omitempty"`
	}
)

func (channelPick) Kind() string   { return "settings.channels" }
func (rolePick) Kind() string      { return "settings.roles" }
func (choicePick) Kind() string    { return "settings.choices" }
func (editing) Kind() string       { return "settings.edit" }
func (lineForm) Kind() string      { return "settings.line" }
func (paragraphForm) Kind() string { return "settings.paragraph" }
func (resetting) Kind() string     { return "settings.reset" }

func (c *command) pickChannels(ctx context.Context, e *framework.ComponentEvent, p channelPick, channels []discord.ResolvedChannel) error {
	ids := []string{}
	for _, channel := range channels {
		ids = append(ids, channel.ID.String())
	}
	return c.set(ctx, editorOf(e.Event, e), p.At, discord.ComponentTypeChannelSelectMenu, ids)
}

func (c *command) pickRoles(ctx context.Context, e *framework.ComponentEvent, p rolePick, roles []discord.Role) error {
	ids := []string{}
	for _, role := range roles {
		ids = append(ids, role.ID.String())
	}
	return c.set(ctx, editorOf(e.Event, e), p.At, discord.ComponentTypeRoleSelectMenu, ids)
}

func (c *command) pickChoices(ctx context.Context, e *framework.ComponentEvent, p choicePick, values []string) error {
	return c.set(ctx, editorOf(e.Event, e), p.At, discord.ComponentTypeStringSelectMenu, append([]string{}, values...))
}

func (c *command) openForm(ctx context.Context, e *framework.ComponentEvent, p editing) error {
	setting, err := c.setting(ctx, &e.Interaction, p.At)
	if err != nil {
		return err
	}
	title, value := framework.Shorten(setting.Label, longestTitle), cmp.Or(p.Draft, strings.Join(setting.Values, "\n"))
	if setting.Paragraph {
		return e.OpenModal(ctx, title, paragraphForm{p.At, value})
	}
	return e.OpenModal(ctx, title, lineForm{p.At, value})
}

func (c *command) submitParagraph(ctx context.Context, e *framework.ModalEvent, form paragraphForm) error {
	return c.submitLine(ctx, e, lineForm(form))
}

func (c *command) submitLine(ctx context.Context, e *framework.ModalEvent, form lineForm) error {
	typist := editorOf(e.Event, e)
	typist.draft = strings.ReplaceAll(form.Value, "\r\n", "\n")
	if typist.draft == "" {
		return c.set(ctx, typist, form.At, discord.ComponentTypeTextInput, nil)
	}
	return c.set(ctx, typist, form.At, discord.ComponentTypeTextInput, []string{typist.draft})
}

// set gives a setting the values that came from an input, or resets it if they are nil.
func (c *command) set(ctx context.Context, e editor, at place, input discord.ComponentType, values []string) error {
	setting, err := c.setting(ctx, e.Interaction, at)
	if err != nil {
		return err
	}
	if values != nil && input != setting.Input {
		return c.show(ctx, e, at, e.T("settings.gone"))
	}
	if values != nil && input == discord.ComponentTypeTextInput && setting.Most > 1 {
		values = slices.DeleteFunc(strings.Split(values[0], "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	notice := "settings.saved"
	if values == nil {
		notice = "settings.was_reset"
	}
	var warning string
	if err = c.vet(ctx, e.Interaction, setting, values); err == nil {
		warning, err = c.change(ctx, e.Interaction, at.Plugin, map[string][]string{at.Setting: values})
	}
	// A new screen clears the ticks that were refused, which a reply would leave.
	if refusal, refused := errors.AsType[*framework.Refusal](err); refused {
		return c.show(ctx, e, at, refusal.Message+"\n"+e.T("settings.unchanged"))
	} else if err != nil {
		return err
	}
	return c.show(ctx, e, place{Plugin: at.Plugin}, e.T(notice, framework.Args{"Setting": framework.Escape(setting.Label)})+warning)
}

func (c *command) reset(ctx context.Context, e *framework.ComponentEvent, r resetting) error {
	clicker := editorOf(e.Event, e)
	if r.At.Setting != "" {
		return c.set(ctx, clicker, r.At, 0, nil)
	}
	if !r.Confirmed {
		confirm := discord.NewDangerButton(e.T("settings.reset_all"), c.ids.Generate(resetting{r.At, true}))
		return screen{
			discord.Embed{Description: e.T("settings.confirm_reset", framework.Args{"Plugin": r.At.Plugin})},
			[]discord.LayoutComponent{discord.NewActionRow(confirm, c.back(&e.Interaction, r.At))},
		}.replace(ctx, clicker, "")
	}
	all, err := c.system.Settings(ctx, e.Locale(), e.GuildID(), r.At.Plugin)
	if err != nil || len(all) == 0 {
		return cmp.Or(err, framework.Refuse(e.T("settings.gone")))
	}
	values := map[string][]string{}
	for _, setting := range all {
		values[setting.Name] = nil
	}
	warning, err := c.change(ctx, &e.Interaction, r.At.Plugin, values)
	if err != nil {
		return err
	}
	return c.show(ctx, clicker, r.At, e.T("settings.all_were_reset")+warning)
}

// change stores the values, and logs those that differ in the guild's language. If only the log fails, the change
// stands, and the warning is a line that tells its manager.
func (c *command) change(ctx context.Context, i *framework.Interaction, plugin string, changes map[string][]string) (warning string, _ error) {
	if c.audit == nil {
		return "", c.system.ChangeSettings(ctx, i.Locale(), i.GuildID(), plugin, changes)
	}
	before, err := c.system.Settings(ctx, i.GuildLocale(), i.GuildID(), plugin)
	if err != nil {
		return "", err
	}
	if err := c.system.ChangeSettings(ctx, i.Locale(), i.GuildID(), plugin, changes); err != nil {
		return "", err
	}
	after, err := c.system.Settings(ctx, i.GuildLocale(), i.GuildID(), plugin)
	t := func(key string, args ...framework.Args) string {
		return c.system.Translate(i.GuildLocale(), key, args...)
	}
	oneLine := func(s framework.Setting) string {
		return strings.Join(strings.Fields(values(t, s, longestLogged)), " ")
	}
	for at, setting := range after {
		if _, own := changes[setting.Name]; own && !slices.Equal(before[at].Values, setting.Values) {
			err = errors.Join(err, c.audit.Record(ctx, i.GuildID(), i.User().ID, t("settings.audit.changed", framework.Args{
				"User": i.User().Mention(), "Setting": framework.Shorten(framework.Escape(setting.Label), longestOption), "Plugin": plugin,
				"Old": oneLine(before[at]), "New": oneLine(setting),
			})))
		}
	}
	if err != nil {
		c.log.Warn("a change of settings is missing from the audit log", "plugin", plugin, "guild", i.GuildID(), "user", i.User().ID, "error", err)
		warning = "\n" + i.T("settings.audit.failed")
	}
	return warning, nil
}
