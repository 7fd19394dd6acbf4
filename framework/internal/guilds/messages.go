package guilds

import "github.com/disgoorg/snowflake/v2"

// recentMessages keeps the newest messages. It is no otter cache, because that would keep the old ones that were
// edited often and turn new ones away.
type recentMessages struct {
	limit int
	byID  map[snowflake.ID]message
	// order is a ring, whose oldest entry is at next.
	order []snowflake.ID
	next  int
}

type message struct {
	arrival uint64
	object  Object
}

func (r *recentMessages) put(id snowflake.ID, g *guild, object Object) (old Object) {
	kept, known := r.byID[id]
	switch {
	case known:
	case len(r.order) < r.limit:
		r.order = append(r.order, id)
	default:
		delete(r.byID, r.order[r.next])
		r.order[r.next], r.next = id, (r.next+1)%r.limit
	}
	if r.byID == nil {
		r.byID = map[snowflake.ID]message{}
	}
	r.byID[id] = message{g.arrival, object}
	return kept.in(g)
}

func (r *recentMessages) take(id snowflake.ID, g *guild) Object {
	defer delete(r.byID, id)
	return r.byID[id].in(g)
}

// in returns nil for a message from before the guild's last arrival, whose edits may have been missed.
func (m message) in(g *guild) Object {
	if m.arrival != g.arrival {
		return nil
	}
	return m.object
}
