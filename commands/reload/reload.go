// Package reload lets the bot's owner put changed settings, translations and commands in force without a restart.
package reload

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

//go:embed locales
var translations embed.FS

// Plugin adds /reload.
var Plugin = framework.Plugin{
	Name: "reload", Description: "Lets the bot's owner reload its settings, translations and commands.",
	Essential: true, Commands: []any{newCommand}, Translations: translations,
}

// syncTimeout leaves room to wait out Discord's rate limit on registering commands.
const syncTimeout = 5 * time.Minute

type command struct {
	system *framework.CommandSystem
	log    *slog.Logger
	dialog widgets.Confirm[request]
}

func newCommand(system *framework.CommandSystem, log *slog.Logger) *command {
	return &command{system: system, log: log}
}

// request holds the version of the files that the preview showed.
type request struct {
	Version string `json:"version"`
}

func (request) Kind() string { return "reload.answer" }

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("reload", "Reload the bot's settings, translations and commands", c.preview).OwnerOnly().Ephemeral(),
		c.dialog.Route(ids, c.apply).OwnerOnly().Ephemeral().Timeout(syncTimeout),
	}
}

func (c *command) preview(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	var text string
	var files []*discord.File
	switch changes, err := c.system.PreviewReload(ctx); {
	case err != nil:
		text, files = c.failure(e.Event, err)
	case changes.None():
		// There is nothing to confirm here, but a replica that started earlier may be behind.
		text, files = c.reload(ctx, e.Event, changes.Version)
	default:
		text, files = report(running(e.Event)+"\n"+e.T("reload.preview"), list(e.Event, changes))
		return c.dialog.Ask(ctx, e.Event, widgets.Question{Text: text, Files: files}, request{changes.Version})
	}
	return e.Reply(ctx, discord.MessageCreate{Content: text, Files: files})
}

func (c *command) apply(ctx context.Context, e *framework.ComponentEvent, previewed request) error {
	text, files := c.reload(ctx, e.Event, previewed.Version)
	return e.Update(ctx, discord.MessageUpdate{
		Content: &text, Files: files, Attachments: &[]discord.AttachmentUpdate{}, Components: &[]discord.LayoutComponent{},
	})
}

// reload reports what was really changed, since Discord's commands may have moved on since the preview.
func (c *command) reload(ctx context.Context, e *framework.Event, version string) (string, []*discord.File) {
	switch changes, err := c.system.ReloadVersion(ctx, version); {
	case errors.Is(err, framework.ErrFilesChanged):
		return e.T("reload.files_changed"), nil
	case err != nil:
		return c.failure(e, err)
	case changes.None():
		return running(e) + "\n" + e.T("reload.no_difference"), nil
	default:
		c.log.Info("reloaded", "user", e.User().ID, "commands", len(changes.Commands), "settings", len(changes.Settings), "translations", len(changes.Translations))
		headline := e.T("reload.done")
		if len(changes.Settings)+len(changes.Translations) > 0 {
			headline += "\n" + e.T("reload.posted")
		}
		return report(headline, list(e, changes))
	}
}

// failure shows the error itself, which no other command would: the reader is the one who can mend it.
func (c *command) failure(e *framework.Event, err error) (string, []*discord.File) {
	if _, ok := errors.AsType[*framework.FileError](err); ok {
		return report(e.T("reload.bad_file"), err.Error())
	}
	c.log.Error("reload failed", "error", err)
	return report(e.T("reload.failed"), err.Error())
}
