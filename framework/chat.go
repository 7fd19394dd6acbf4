package framework

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

const (
	chatIntents = gateway.IntentGuildMessages | gateway.IntentDirectMessages
	// chatPermissions let a message do what the answer to an interaction can.
	chatPermissions = discord.PermissionViewChannel | discord.PermissionSendMessages | discord.PermissionSendMessagesInThreads |
		discord.PermissionReadMessageHistory | discord.PermissionEmbedLinks | discord.PermissionAttachFiles
)

// chat makes an exchange of each message that is a text command or the answer to a question.
// From there on it takes the path of an interaction.
type chat struct {
	system    *CommandSystem
	state     *state.State
	questions *questions
}

func newChat(s *CommandSystem, mirror *guilds.Mirror) *chat {
	c := &chat{system: s, state: (*state.State)(mirror)}
	c.questions = &questions{Services: s.services, timeOut: c.timeOutQuestion}
	return c
}

// heard is a message that is meant for the bot.
type heard struct {
	// question is the ID of the one that it has reserved and not yet claimed, and typed is nil unless it reads as a command.
	question string
	typed    *typedCommand
	bot      snowflake.ID

	post  wire.Post
	guild *ranks.Guild
}

// followChat starts what the declared text commands and questions need.
func (a *assembly) followChat(builder *tableBuilder) {
	builder.checkChat()
	if builder.intents != 0 {
		a.listeners.state.Use() // a message tells nobody's permissions
	}
	if len(builder.answers) > 0 {
		a.system.chat.questions.follow(a.background)
	}
}

// hear runs on a shard's read loop for every new message. data is borrowed.
func (c *chat) hear(data []byte, bot snowflake.ID) {
	s := c.system
	t := s.table.Load()
	if len(t.phrases) == 0 && c.questions.none() {
		return
	}
	var m wire.Glance
	if codec.Unmarshal(data, &m) != nil || !m.Typed() {
		return
	}
	typed := t.textCommand(m.GuildID, m.Content, bot)
	if typed == nil && !c.questions.awaits(&m) || !s.seen.add(m.ID) {
		return
	}
	in := &wire.Interaction{
		Header:  wire.Header{ID: m.ID, Type: discord.InteractionTypeApplicationCommand},
		GuildID: m.GuildID, ChannelID: m.ChannelID, User: discord.User{ID: m.Author.ID}, Raw: bytes.Clone(data),
	}
	s.submit(&exchange{
		parent: s.handling, received: time.Now(), heard: &heard{question: c.questions.reserve(&m), typed: typed, bot: bot},
		Event: Event{Interaction: Interaction{in: in, system: s, route: noRoute, config: s.files.current()}, state: reply.New(s.services.Client, in)},
	})
}

// resolveChat fills in what an interaction would have told, and finds the route. An answer comes before a command.
func (x *exchange) resolveChat(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	c, h, in := x.system.chat, x.heard, x.in
	if h.post, err = wire.DecodePost(in.Raw); err != nil {
		return err
	}
	in.User = h.post.Author
	if in.GuildID != 0 {
		in.Member = &discord.ResolvedMember{Member: *cmp.Or(h.post.Member, &discord.Member{})}
		in.Member.User, in.Member.GuildID = in.User, in.GuildID
	}
	if h.guild, err = c.situate(ctx, in); err != nil {
		return err
	}
	if x.mayPost() {
		x.state.MayPost()
	}
	if answered, err := x.resolveAnswer(ctx); answered || err != nil {
		h.typed = nil
		return err
	}
	if h.typed == nil || !x.mayPost() {
		return errNotForUs
	}
	return x.resolveText(ctx)
}

// errNotForUs ends an exchange in chat without a word.
var errNotForUs = errors.New("the message is not for the bot after all")

func (i *Interaction) mayPost() bool {
	return i.botLacks(discord.PermissionViewChannel|discord.PermissionSendMessages) == 0
}

// situate works out the channel, the language and the permissions. Outside a guild it returns no ranks.
func (c *chat) situate(ctx context.Context, in *wire.Interaction) (*ranks.Guild, error) {
	in.Channel.ID = in.ChannelID
	if in.GuildID == 0 {
		in.Context, in.Channel.Type = discord.InteractionContextTypeBotDM, discord.ChannelTypeDM
		in.AppPermissions = discord.PermissionEmbedLinks | discord.PermissionAttachFiles | discord.PermissionUseExternalEmojis
		return nil, nil
	}
	var users []snowflake.ID
	if in.Member != nil {
		users = append(users, in.User.ID)
	}
	channel, err := ranks.From(c.state).Channel(ctx, in.ChannelID, users...)
	if err != nil {
		return nil, err
	}
	guild, err := ranks.From(c.state).Guild(ctx, in.GuildID)
	if err != nil {
		return nil, err
	}
	info, err := c.state.Guild(ctx, in.GuildID)
	in.GuildLocale = discord.Locale(info.PreferredLocale)
	in.Locale, in.Channel.Type, in.AppPermissions = cmp.Or(in.Locale, in.GuildLocale), channel.Type, guild.PermissionsIn(channel, guild.Bot)
	if access.IsThread(channel.Type) {
		in.Channel.ParentID = channel.ParentID
	}
	if in.Member != nil {
		in.Member.Permissions = guild.PermissionsIn(channel, in.Member.Member)
	}
	return guild, err
}

// answerInChat has the last word where the replies go, unless it is confidential. An answer needs no sign that it was taken.
func (x *exchange) answerInChat(ctx context.Context, message string) error {
	if message == "" && x.route.kind == answerRoute {
		return nil
	}
	if x.confidential {
		if x.Reply(ctx, discord.MessageCreate{Content: message, Flags: discord.MessageFlagEphemeral}) == nil {
			return nil
		}
		message = x.T("framework.refused") // the user takes no direct messages
	}
	return x.Say(ctx, cmp.Or(message, x.T("framework.done")))
}
