package emulator

import (
	"maps"
	"slices"
	"strings"
)

// object is a JSON object that is only ever encoded.
type object = map[string]any

// recent holds the newest values of a sequence, oldest first.
type recent[T any] []T

// push appends a value and returns the one that no longer fits, if any.
func (r *recent[T]) push(value T, limit int) (dropped T, full bool) {
	*r = append(*r, value)
	if len(*r) <= limit {
		return dropped, false
	}
	dropped, (*r)[0] = (*r)[0], dropped
	*r = (*r)[1:]
	return dropped, true
}

// mapped converts each element. The result is never nil, so it encodes as a list.
func mapped[S ~[]E, E, R any](list S, convert func(E) R) []R {
	out := make([]R, len(list))
	for i, element := range list {
		out[i] = convert(element)
	}
	return out
}

// without returns a copy of list that lacks the matching elements, leaving earlier snapshots intact.
func without[S ~[]E, E any](list S, match func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(list), match)
}

func find[S ~[]E, E any](list S, match func(E) bool) (found E, ok bool) {
	if at := slices.IndexFunc(list, match); at >= 0 {
		return list[at], true
	}
	return found, false
}

func orEmpty[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func valueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}

// inOrder is a map's values by ID, which is oldest first. It is never nil.
func inOrder[T any](byID map[ID]T) []T {
	return mapped(slices.Sorted(maps.Keys(byID)), func(id ID) T { return byID[id] })
}

// picked is the part of an object that has the keys, which are separated by spaces.
func picked(whole object, keys string) object {
	part := object{}
	for key := range strings.FieldsSeq(keys) {
		part[key] = whole[key]
	}
	return part
}
