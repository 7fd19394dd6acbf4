package emulator

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// namedID is the ID of something that is added from Go. See [Config.StableIDs].
func (d *Discord) namedID(kind, name string) ID {
	// They date from 2020, just after the guilds.
	const first, span = 161_000_000_000 << timeShift, 20_000_000_000 << timeShift
	ordinary := d.newID()
	if !d.config.StableIDs {
		return ordinary
	}
	hash := fnv.New64a()
	hash.Write([]byte(kind + ":" + name))
	id := ID(first + hash.Sum64()%span)
	if _, used := d.named[id]; used {
		return ordinary
	}
	d.named[id] = ordinary
	return id
}

// oldestFirst is the order of creation, which named IDs do not show.
func (d *Discord) oldestFirst(ids idSet) []ID {
	if len(d.named) == 0 {
		return ids
	}
	return slices.SortedFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(cmp.Or(d.named[a], a), cmp.Or(d.named[b], b)) })
}

// withNamedIDs gives a new channel and its tags their IDs. A thread gets an ordinary one.
func (d *Discord) withNamedIDs(spec Channel) Channel {
	if spec.ID = 0; spec.Type.IsThread() {
		return spec
	}
	spec.ID, spec.Tags = d.namedID("channel", spec.Name), slices.Clone(spec.Tags)
	for i, tag := range spec.Tags {
		if tag.ID == 0 {
			spec.Tags[i].ID = d.namedID("tag", spec.Name+"/"+tag.Name)
		}
	}
	return spec
}
