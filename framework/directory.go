package framework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// checksAtOnce bounds the commands whose checks run at one moment for a list. A check may wait for a query.
const checksAtOnce = 8

// CommandInfo describes what a user can run: a slash command without subcommands, a subcommand, or a context menu.
type CommandInfo struct {
	Type   discord.ApplicationCommandType
	Plugin string
	// Path is the name as it is declared, such as "roles create". Name and Description are translated.
	Path, Name, Description string
	// Mention is what [CommandSystem.Mention] returns. A context menu has none.
	Mention string
	Options []OptionInfo

	route *route
}

// OptionInfo describes an option, translated.
type OptionInfo struct {
	Name, Description string
	Required          bool
	// Choices are the names of its fixed choices.
	Choices []string
}

// Mention returns a mention of the slash command with this path, such as "roles create", which a user can click to
// use it. It makes no request. Until Discord has told the command's ID, it returns the name as code.
func (s *CommandSystem) Mention(guild snowflake.ID, path string) string {
	path = strings.TrimPrefix(path, "/")
	if command, found := s.offers.slash(guild, path); found {
		return mention(path, s.offers.id(guild, command))
	}
	return mention(path, 0)
}

func mention(path string, id snowflake.ID) string {
	if id == 0 {
		return "`/" + path + "`"
	}
	return "</" + path + ":" + id.String() + ">"
}

// Commands lists the global commands and the guild's own, in the order of the plugins. It makes no request.
func (s *CommandSystem) Commands(language discord.Locale, guild snowflake.ID) []CommandInfo {
	return s.describe(language, guild, declaredFor(s.files.current().commands, guild))
}

// CommandsFor is [CommandSystem.Commands] for what the interaction's user may run where they are: Discord offers it
// to them, its plugin is on, and its checks pass. What only the bot or the server's settings lack hides nothing.
// It asks Discord for the guild's command permissions, and for the bot's owners, at most once a minute.
func (s *CommandSystem) CommandsFor(ctx context.Context, i *Interaction) ([]CommandInfo, error) {
	asker, err := i.asker()
	if err != nil {
		return nil, err
	}
	var offered []scopedCommand
	decide := s.offers.to(ctx, asker)
	for _, command := range declaredFor(i.config.commands, asker.Guild) {
		// A channel that the bot cannot see is not known to be age-restricted.
		if ok, err := decide(command); err != nil && !(command.NSFW && restclient.StatusOf(err) == http.StatusForbidden) {
			return nil, err
		} else if ok {
			offered = append(offered, command)
		}
	}
	commands := s.describe(i.Locale(), asker.Guild, offered)
	ctx = context.WithValue(ctx, surveyKey{}, true)
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for at := range commands {
		if command := &commands[at]; !command.route.whileOff && !s.Enabled(asker.Guild, command.Plugin) {
			command.route = nil
		} else if len(command.route.checks) > 0 {
			checks.Go(func() error {
				if !i.passes(ctx, command.route) {
					command.route = nil
				}
				return ctx.Err()
			})
		}
	}
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(commands, func(c CommandInfo) bool { return c.route == nil }), nil
}

// passes runs another route's checks as if the user had run it.
func (i *Interaction) passes(ctx context.Context, r *route) bool {
	as := *i
	as.route = r
	for _, check := range r.checks {
		if err := wait.Contain(func() error { return check(ctx, &as) }); err != nil {
			if _, refused := errors.AsType[*Refusal](err); !refused && ctx.Err() == nil {
				i.system.services.Log.Warn("a check failed, so its command is not listed", "route", r.name, "error", err)
			}
			return false
		}
	}
	return true
}

type surveyKey struct{}

// surveying reports whether a check is run only to list its command.
func surveying(ctx context.Context) bool { return ctx.Value(surveyKey{}) != nil }

func (i *Interaction) asker() (commandset.Asker, error) {
	var more struct {
		Channel struct {
			NSFW *bool `json:"nsfw"`
		} `json:"channel"`
		Owners map[string]string `json:"authorizing_integration_owners"`
	}
	if len(i.in.Raw) > 0 {
		if err := codec.Unmarshal(i.in.Raw, &more); err != nil {
			return commandset.Asker{}, fmt.Errorf("read where an interaction is from: %w", err)
		}
	}
	const guildInstall, userInstall = "0", "1"
	a := commandset.Asker{User: i.in.User.ID, Guild: i.in.GuildID, Channel: i.in.ChannelID, Context: i.in.Context}
	a.UserInstall = more.Owners[userInstall] != ""
	a.Guest = a.UserInstall && more.Owners[guildInstall] == ""
	if access.IsThread(i.in.Channel.Type) {
		a.Channel = cmp.Or(i.in.Channel.ParentID, a.Channel)
	} else {
		a.NSFW = more.Channel.NSFW
	}
	if member := i.Member(); member != nil {
		a.Roles, a.Permissions = member.RoleIDs, member.Permissions
	}
	return a, nil
}

func (s *CommandSystem) describe(language discord.Locale, guild snowflake.ID, commands []scopedCommand) []CommandInfo {
	routes, all := s.table.Load(), make([]CommandInfo, 0, len(commands))
	if routes == nil { // a constructor is asking
		return nil
	}
	pick := func(translations map[string]string, text string) string {
		return cmp.Or(locale.Pick(translations, string(language)), text)
	}
	for _, c := range commands {
		id := s.offers.id(guild, c)
		var add func(info CommandInfo, options []commandset.Option)
		add = func(info CommandInfo, options []commandset.Option) {
			info.route = routes.commands[commandKey{info.Type, info.Path, c.scope}]
			for _, o := range options {
				name, description := pick(o.NameLocalizations, o.Name), pick(o.DescriptionLocalizations, o.Description)
				if info.route.kind == groupRoute {
					add(CommandInfo{Type: info.Type, Path: info.Path + " " + o.Name, Name: info.Name + " " + name, Description: description}, o.Options)
					continue
				}
				option := OptionInfo{Name: name, Description: description, Required: o.Required}
				for _, choice := range o.Choices {
					option.Choices = append(option.Choices, pick(choice.NameLocalizations, choice.Name))
				}
				info.Options = append(info.Options, option)
			}
			if info.Plugin = info.route.plugin.Name; info.route.kind == slashRoute {
				info.Mention = mention(info.Path, id)
			}
			if info.route.kind != groupRoute {
				all = append(all, info)
			}
		}
		add(CommandInfo{
			Type: discord.ApplicationCommandType(c.Type), Path: c.Name,
			Name: pick(c.NameLocalizations, c.Name), Description: pick(c.DescriptionLocalizations, c.Description),
		}, c.Options)
	}
	return all
}
