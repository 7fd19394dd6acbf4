package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var roomsPlugin = framework.Plugin{
	Name: "rooms", Description: "Gives whoever joins the lobby a voice room, until it is empty.",
	Commands: []any{newRooms}, Migrations: migrationsOf("rooms"), ServerSettings: framework.ServerSettingsOf[roomSettings](),
	Intents:     gateway.IntentGuilds | gateway.IntentGuildVoiceStates,
	Permissions: discord.PermissionManageChannels | discord.PermissionMoveMembers | discord.PermissionConnect,
}

type roomSettings struct {
	Lobby framework.ChannelRef `desc:"The voice channel to join for a room" channels:"voice"`
}

type rooms struct {
	db       *bun.DB
	rest     rest.Rest
	state    *state.State
	settings framework.ServerSettings[roomSettings]
	worker   *framework.Worker[snowflake.ID]
}

func newRooms(db *bun.DB, api rest.Rest, guilds *state.State, background *framework.Background, s framework.ServerSettings[roomSettings]) *rooms {
	r := &rooms{db: db, rest: api, state: guilds, settings: s}
	r.worker = framework.NewWorker(background, framework.Work[snowflake.ID]{Name: "rooms.arrange", Run: r.arrange})
	return r
}

func (r *rooms) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.On(func(_ context.Context, e gateway.EventVoiceStateUpdate) error { r.worker.Wake(e.GuildID); return nil }),
		framework.On(func(_ context.Context, e gateway.EventGuildCreate) error { r.worker.Wake(e.ID); return nil }), // at each start too
	}
}

type voiceRoom struct{ ChannelID, OwnerID snowflake.ID }

// unstored is a room's name until it is in the table. By that, one that a crash has left is told from the server's own.
func unstored(lobby snowflake.ID) string { return "Opening " + lobby.String() }

// arrange goes by who is where now, and not by events, so it also mends what happened while the bot was away.
func (r *rooms) arrange(ctx context.Context, guild snowflake.ID) error {
	var all []voiceRoom
	voices, voicesErr := r.state.VoiceStates(ctx, guild)
	channels, err := r.state.Channels(ctx, guild)
	if err = cmp.Or(voicesErr, err, r.db.NewRaw(`SELECT channel_id, owner_id FROM rooms WHERE guild_id = ?`, guild).Scan(ctx, &all)); err != nil {
		return err
	}
	roomOf, used, lobby := map[snowflake.ID]snowflake.ID{}, map[snowflake.ID]bool{}, r.settings.Get(guild).Lobby.ID
	for _, room := range all {
		roomOf[room.OwnerID] = room.ChannelID
	}
	for _, channel := range channels {
		if lobby != 0 && channel.Name() == unstored(lobby) {
			all = append(all, voiceRoom{ChannelID: channel.ID()})
		}
	}
	for _, voice := range voices {
		if used[*voice.ChannelID] = true; *voice.ChannelID == lobby {
			used[roomOf[voice.UserID]] = true // they may be on their way there
			err = errors.Join(err, r.seat(ctx, voice, roomOf[voice.UserID]))
		}
	}
	for _, room := range all {
		if !used[room.ChannelID] {
			err = errors.Join(err, r.remove(ctx, guild, room.ChannelID))
		}
	}
	return err
}

// seat moves a member from the lobby to their room, which it makes if that is zero.
func (r *rooms) seat(ctx context.Context, voice discord.VoiceState, room snowflake.ID) error {
	if room == 0 {
		lobby, lobbyErr := r.state.Channel(ctx, *voice.ChannelID)
		member, err := r.state.Member(ctx, voice.GuildID, voice.UserID)
		if err = cmp.Or(lobbyErr, err); err != nil {
			return err
		}
		spec := discord.GuildVoiceChannelCreate{Name: unstored(lobby.ID()), ParentID: *cmp.Or(lobby.ParentID(), new(snowflake.ID))}
		made, err := r.rest.CreateGuildChannel(voice.GuildID, spec, rest.WithCtx(ctx))
		if err != nil {
			return err
		}
		room = made.ID()
		if _, err = r.db.ExecContext(ctx, `INSERT INTO rooms VALUES (?, ?, ?)`, voice.GuildID, room, voice.UserID); err == nil {
			_, err = r.rest.UpdateChannel(room, discord.GuildVoiceChannelUpdate{Name: new(member.EffectiveName() + "'s room")}, rest.WithCtx(ctx))
		}
		if err != nil {
			return err
		}
	}
	_, err := r.rest.UpdateMember(voice.GuildID, voice.UserID, discord.MemberUpdate{ChannelID: &room}, rest.WithCtx(ctx))
	if rest.IsJSONErrorCode(err, rest.JSONErrorCodeTargetUserNotConnectedToVoice) {
		return nil // their leaving wakes the worker again
	}
	return err
}

func (r *rooms) remove(ctx context.Context, guild, room snowflake.ID) error {
	err := framework.IgnoreGone(r.rest.DeleteChannel(room, rest.WithCtx(ctx), rest.WithReason("The room is empty")))
	if err == nil {
		_, err = r.db.ExecContext(ctx, `DELETE FROM rooms WHERE guild_id = ? AND channel_id = ?`, guild, room)
	}
	return err
}
