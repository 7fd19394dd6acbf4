package emulator

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// ID is a snowflake. In JSON it is a string, and zero is null.
type ID uint64

const (
	discordEpoch = 1420070400000 // in Unix milliseconds
	timeShift    = 22
)

// ParseID reads a decimal ID.
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not an ID", text)
	}
	return ID(n), nil
}

// String is the ID in decimal.
func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// Time is when the ID was made.
func (id ID) Time() time.Time { return time.UnixMilli(int64(id>>timeShift) + discordEpoch).UTC() }

// MarshalJSON implements [encoding/json.Marshaler].
func (id ID) MarshalJSON() ([]byte, error) {
	if id == 0 {
		return []byte("null"), nil
	}
	return quoted(uint64(id)), nil
}

// UnmarshalJSON accepts a string or a number, as Discord does.
func (id *ID) UnmarshalJSON(data []byte) error { return unquote(data, (*uint64)(id)) }

func quoted(n uint64) []byte {
	return append(strconv.AppendUint(append(make([]byte, 0, 22), '"'), n, 10), '"')
}

func unquote(data []byte, n *uint64) (err error) {
	if string(data) != "null" {
		*n, err = strconv.ParseUint(string(bytes.Trim(data, `"`)), 10, 64)
	}
	return err
}

func (d *Discord) newID() ID {
	d.lastID = max(d.lastID+1, ID(d.Now().UnixMilli()-discordEpoch)<<timeShift)
	return d.lastID
}

// idSet is kept sorted, which is the order in which Discord pages.
type idSet []ID

func (s idSet) has(id ID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

func (s *idSet) add(id ID) bool {
	at, found := slices.BinarySearch(*s, id)
	if !found {
		*s = slices.Insert(*s, at, id)
	}
	return !found
}

func (s *idSet) remove(id ID) bool {
	at, found := slices.BinarySearch(*s, id)
	switch {
	case found && at == 0: // forgetting the oldest must not move all the rest
		*s = (*s)[1:]
	case found:
		*s = slices.Delete(*s, at, at+1)
	}
	return found
}

// after is the first limit IDs above id.
func (s idSet) after(id ID, limit int) idSet {
	at, found := slices.BinarySearch(s, id)
	if found {
		at++
	}
	return s[at : at+min(limit, len(s)-at)]
}

// before is the last limit IDs below id. Zero stands for the end.
func (s idSet) before(id ID, limit int) idSet {
	at := len(s)
	if id != 0 {
		at, _ = slices.BinarySearch(s, id)
	}
	return s[max(0, at-limit):at]
}
