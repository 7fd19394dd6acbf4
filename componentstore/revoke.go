package componentstore

import (
	"context"
	"fmt"
	"slices"
)

// Revoke removes the given IDs, permanent ones too, and returns how many existed. Once it or any
// other Revoke method has returned without an error, no process on this database serves them.
func (s *Store) Revoke(ctx context.Context, uuids ...string) (int, error) {
	total := 0
	for ids := range slices.Chunk(onlyUUIDs(uuids), removalBatch-1) { // a full batch would ask for another
		n, err := s.remove(ctx, Revoked, where("uuid IN "+textList(ids)))
		total += n
		if err != nil {
			return total, failed("revoke component IDs", err)
		}
	}
	return total, outlastLeases(ctx)
}

// RevokeGroup removes the IDs whose policy names group, and returns how many there were.
func (s *Store) RevokeGroup(ctx context.Context, group string) (int, error) {
	if group == "" || !isSQLText(group) {
		return 0, nil
	}
	n, err := s.remove(ctx, Revoked, where("group_name = "+quote(group)))
	if err != nil {
		return n, failed("revoke component IDs", err)
	}
	return n, outlastLeases(ctx)
}

// RevokeMessages forgets the given messages and removes the IDs that no other message shows. It
// returns how many IDs went, and writes nothing if no ID is bound to any of the messages.
func (s *Store) RevokeMessages(ctx context.Context, messageIDs ...uint64) (int, error) {
	return s.revokeShown(ctx, "message_id", messageIDs, func(m Message) uint64 { return m.ID })
}

// RevokeChannel is [Store.RevokeMessages] for every message that was bound with this channel.
func (s *Store) RevokeChannel(ctx context.Context, channelID uint64) (int, error) {
	return s.revokeShown(ctx, "channel_id", []uint64{channelID}, func(m Message) uint64 { return m.ChannelID })
}

// RevokeGuild is [Store.RevokeMessages] for every message that was bound with this guild.
func (s *Store) RevokeGuild(ctx context.Context, guildID uint64) (int, error) {
	return s.revokeShown(ctx, "guild_id", []uint64{guildID}, func(m Message) uint64 { return m.GuildID })
}

func (s *Store) revokeShown(ctx context.Context, name string, values []uint64, field func(Message) uint64) (int, error) {
	if len(values) == 0 {
		return 0, nil
	}
	var list tuples
	list.row()
	for _, value := range values {
		list.number(int64(value)) // 0 stands for unknown, and as NULL it matches nothing
	}
	matching := "SELECT uuid, message_id FROM component_messages WHERE " + name + " IN " + list.String()

	// Unwritten bindings come first: one that is written between the two checks is seen by the second.
	if !s.binder.awaits(func(m Message) bool { return slices.Contains(values, field(m)) }) {
		bound, err := column[bool](ctx, s.reader, "SELECT EXISTS ("+matching+")")
		if err != nil || !bound[0] {
			return 0, failed("revoke component IDs", err)
		}
	}
	s.binder.flush()
	n, err := s.remove(ctx, MessageDeleted, unbind(matching))
	if err != nil {
		return n, failed("revoke component IDs", err)
	}
	return n, outlastLeases(ctx)
}

// unbind deletes a batch of the matching bindings, and selects the IDs that have none left.
func unbind(matching string) selector {
	return func(ctx context.Context, tx querier) ([]string, bool, error) {
		unbound, err := column[string](ctx, tx, fmt.Sprintf(
			"DELETE FROM component_messages WHERE (uuid, message_id) IN (%s LIMIT %d) RETURNING uuid", matching, removalBatch))
		if err != nil || len(unbound) == 0 {
			return nil, false, err
		}
		ids, _, err := where("uuid IN "+textList(unbound)+
			" AND NOT EXISTS (SELECT 1 FROM component_messages shown WHERE shown.uuid = component_ids.uuid)")(ctx, tx)
		return ids, len(unbound) == removalBatch, err
	}
}
