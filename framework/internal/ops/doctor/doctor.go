// Package doctor finds what would keep a bot from working, and changes nothing in its database or at Discord.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
)

type verdict string

const (
	passed  verdict = "ok"
	noted   verdict = "note" // nothing is broken, or the next start mends it
	failed  verdict = "FAIL"
	skipped verdict = "skip" // an earlier check stands in the way
)

type finding struct {
	verdict verdict
	detail  string
}

func found(v verdict, format string, args ...any) finding {
	return finding{v, fmt.Sprintf(format, args...)}
}

func failure(err error) finding { return finding{failed, err.Error()} }

// examination holds what earlier checks have learnt for later ones. Each field is nil until its check has passed.
type examination struct {
	config      host.Config
	application *host.Application
	history     *history
	bot         *host.Bot
}

// Run writes a line for every check and then the invite link, and returns an error if any check failed.
// settingsErr is the error, if any, from reading config's settings.
func Run(ctx context.Context, config host.Config, settingsErr error, out io.Writer) error {
	e := &examination{config: config}
	var failures []string
	report := func(name string, f finding) {
		if f.verdict == failed {
			failures = append(failures, name)
		}
		detail := strings.ReplaceAll(redact.String(f.detail, config.Env.Token), "\n", "\n"+strings.Repeat(" ", 20))
		fmt.Fprintf(out, "%-4s  %-12s  %s\n", f.verdict, name, detail)
	}
	if settingsErr != nil {
		report("settings", failure(settingsErr))
	} else {
		report("settings", found(passed, "the environment and .env are valid"))
	}
	for _, check := range []struct {
		name string
		run  func(context.Context) finding
	}{
		{"token", e.checkToken},
		{"interactions", e.checkTransport},
		{"public key", e.checkPublicKey},
		{"database", e.checkDatabase},
		{"migrations", e.checkMigrations},
		{"plugins", e.checkPlugins},
		{"intents", e.checkIntents},
		{"commands", e.checkCommands},
	} {
		if settingsErr != nil {
			report(check.name, found(skipped, "needs valid settings"))
		} else {
			report(check.name, check.run(ctx))
		}
	}
	if e.application != nil {
		fmt.Fprintf(out, "\nInvite the bot with the permissions that its plugins need:\n%s\n", e.inviteLink())
	}
	var err error
	if len(failures) > 0 {
		err = fmt.Errorf("these checks failed: %s", strings.Join(failures, ", "))
	}
	if e.bot != nil {
		err = errors.Join(err, e.bot.Stop(context.WithoutCancel(ctx)))
	}
	return err
}
