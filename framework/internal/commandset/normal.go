package commandset

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// object is a command, option or choice as decoded JSON. No Go type stands in
// between, so null and "0" stay apart and shapes that Discord adds cannot fail.
type object = map[string]any

// normalCommand reduces a command to the fields that a bot declares, each in
// one spelling, with the defaults that Discord fills in taken out or put in.
func normalCommand(raw object, global bool) object {
	n := normal(raw)
	n["default_member_permissions"] = raw["default_member_permissions"]
	if !global {
		return n
	}
	contexts := []any{contextGuild, contextBotDM}
	if raw["dm_permission"] == false {
		contexts = []any{contextGuild}
	}
	n["contexts"] = asSet(raw["contexts"], contexts...)
	n["integration_types"] = asSet(raw["integration_types"], installGuild)
	return n
}

// normal handles the fields that commands, options and choices have in common.
func normal(raw object) object {
	n := object{}
	for _, field := range []string{"type", "value", "min_value", "max_value", "max_length"} {
		n[field] = raw[field]
	}
	if raw["min_length"] != 0.0 {
		n["min_length"] = raw["min_length"]
	}
	for _, field := range []string{"nsfw", "required", "autocomplete"} {
		n[field] = raw[field] == true
	}
	for _, field := range []string{"channel_types", "file_types"} {
		n[field] = asSet(raw[field])
	}
	for _, field := range []string{"name", "description"} {
		n[field] = asText(raw[field])
		localized, _ := raw[field+"_localizations"].(object)
		kept := map[string]string{}
		for l, text := range localized {
			if asText(text) != n[field] {
				kept[l] = asText(text)
			}
		}
		n[field+"_localizations"] = kept
	}
	for _, field := range []string{"options", "choices"} {
		var children []object
		list, _ := raw[field].([]any)
		for _, item := range list {
			child, _ := item.(object)
			children = append(children, normal(child))
		}
		n[field] = children
	}
	return n
}

func asText(v any) string {
	s, _ := v.(string)
	return strings.TrimSpace(s)
}

// asSet orders a JSON list and folds its letter case. An empty list gives the fallback.
func asSet(v any, fallback ...any) []string {
	list, _ := v.([]any)
	if len(list) == 0 {
		list = fallback
	}
	set := map[string]bool{}
	for _, item := range list {
		set[strings.ToLower(fmt.Sprint(item))] = true
	}
	return slices.Sorted(maps.Keys(set))
}
