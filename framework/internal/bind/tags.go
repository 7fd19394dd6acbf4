package bind

import (
	"fmt"
	"reflect"
)

const howToBeOptional = "a pointer or a default to make it optional"

// lookalikes are the tags that Discord's field names and other libraries suggest, each with what to use instead.
var lookalikes = [][2]string{
	{"required", howToBeOptional}, {"optional", howToBeOptional}, {"description", "desc"}, {"choice", "choices"},
	{"min_value", "min"}, {"max_value", "max"}, {"min_length", "min"}, {"max_length", "max"}, {"min_values", "min"}, {"max_values", "max"},
	{"channel_types", "channels"}, {"file_types", "files"}, {"autocomplete", "framework.Autocomplete"},
}

// checkTags refuses a tag that its author would take for a rule, and that would be ignored.
func checkTags(tags reflect.StructTag) error {
	for _, tag := range lookalikes {
		if _, ok := tags.Lookup(tag[0]); ok {
			return fmt.Errorf("there is no tag %s; use %s", tag[0], tag[1])
		}
	}
	return nil
}

// checkHidden refuses a field of a modal that is meant as an input, but would never be shown.
func checkHidden(tags reflect.StructTag) error {
	for _, tag := range []string{"placeholder", "style", "choices", "from", "desc", "min", "max", "default", "channels", "files"} {
		if _, ok := tags.Lookup(tag); ok {
			return fmt.Errorf("it has the tag %s but no label, so it would be hidden state", tag)
		}
	}
	return nil
}
