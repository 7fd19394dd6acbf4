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
	if len(messageIDs) == 0 {
		return 0, nil
	}
	var list tuples
	list.row()
	for _, id := range messageIDs {
		list.number(int64(id))
	}
	return s.revokeShown(ctx, "message_id IN "+list.String(), func(m Message) bool { return slices.Contains(messageIDs, m.ID) })
}

// guildOrZero repeats the expression of the index component_messages_place.
const guildOrZero = "coalesce(guild_id, 0)"

// RevokeChannel is [Store.RevokeMessages] for every message that was bound with this channel,
// and with its guild or none. The guild of a direct message is 0.
func (s *Store) RevokeChannel(ctx context.Context, guildID, channelID uint64) (int, error) {
	condition := fmt.Sprintf("%s IN (0, %d) AND channel_id = %d", guildOrZero, int64(guildID), int64(channelID))
	return s.revokeShown(ctx, condition, func(m Message) bool { return m.ChannelID == channelID })
}

// Place is where a channel stands.
type Place struct {
	// GuildID is 0 for a direct message, and ParentID for any channel but a thread.
	GuildID, ParentID uint64
	// Gone says that Discord does not know the channel.
	Gone bool
}

// RevokeThreads is [Store.RevokeChannel] for the threads of a deleted channel, of which Discord tells nothing.
// It calls locate for each channel that shows a permanent ID and could be one of them, and remembers the answer.
func (s *Store) RevokeThreads(ctx context.Context, guildID, parentID uint64, locate func(channelID uint64) (Place, error)) error {
	if err := s.flushWrites(ctx); err != nil {
		return failed("revoke component IDs", err)
	}
	type candidate struct {
		channel int64
		located bool
	}
	var candidates []candidate
	var c candidate
	// A thread is younger than its parent, and so has a larger ID.
	err := eachRow(ctx, s.reader, fmt.Sprintf(`SELECT channel_id, max(parent_id) IS NOT NULL
		FROM component_ids ids CROSS JOIN component_messages shown
		WHERE lifespan = %s AND shown.uuid = ids.uuid AND %s IN (0, %d) AND channel_id > %d
		GROUP BY channel_id HAVING coalesce(max(parent_id), %[4]d) = %[4]d`,
		quote(string(Permanent)), guildOrZero, int64(guildID), int64(parentID)),
		[]any{&c.channel, &c.located}, func() { candidates = append(candidates, c) })
	for _, c := range candidates {
		place := Place{ParentID: parentID}
		if err == nil && !c.located {
			place, err = locate(uint64(c.channel))
		}
		switch {
		case err != nil:
		case place.Gone || place.ParentID == parentID:
			_, err = s.RevokeChannel(ctx, guildID, uint64(c.channel))
		default:
			err = s.writer.do(ctx, statement(fmt.Sprintf(
				"UPDATE component_messages SET parent_id = %d, guild_id = coalesce(guild_id, nullif(%d, 0)) WHERE %s IN (0, %d) AND channel_id = %d",
				int64(place.ParentID), int64(place.GuildID), guildOrZero, int64(guildID), c.channel)))
		}
	}
	return failed("revoke the component IDs of threads", err)
}

// RevokeGuild is [Store.RevokeMessages] for every message that was bound with this guild.
func (s *Store) RevokeGuild(ctx context.Context, guildID uint64) (int, error) {
	if guildID == 0 { // it stands for unknown
		return 0, nil
	}
	return s.revokeShown(ctx, fmt.Sprintf("%s = %d", guildOrZero, int64(guildID)), func(m Message) bool { return m.GuildID == guildID })
}

// revokeShown takes the same test twice: in SQL, and for the bindings that have not been written.
func (s *Store) revokeShown(ctx context.Context, condition string, matches func(Message) bool) (int, error) {
	matching := "SELECT uuid, message_id FROM component_messages WHERE " + condition

	// Unwritten bindings come first: one that is written between the two checks is seen by the second.
	if !s.binder.awaits(matches) {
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
		ids, _, err := where("uuid IN "+textList(unbound)+" AND "+nowhereShown)(ctx, tx)
		return ids, len(unbound) == removalBatch, err
	}
}
