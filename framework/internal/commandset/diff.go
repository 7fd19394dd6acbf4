package commandset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/disgoorg/snowflake/v2"
)

// Values of Change.Action.
const (
	Added   = "added"
	Changed = "changed"
	Removed = "removed"
)

// Change is one command that differs between the bot and Discord.
type Change struct {
	// Guild is the scope; 0 is global.
	Guild  snowflake.ID
	Name   string
	Type   int
	Action string
	// Fields are what differs in a changed command, such as "options.text.max_length".
	Fields []string
}

// String describes the change in a line, such as "changed /ban (description)".
func (c Change) String() string {
	s := c.Action + " " + key{c.Type, c.Name}.String()
	if c.Guild != 0 {
		s += " in guild " + c.Guild.String()
	}
	if len(c.Fields) > 0 {
		s += " (" + strings.Join(c.Fields, ", ") + ")"
	}
	return s
}

// compare returns how a scope's wanted commands differ from those Discord has,
// and the list that would replace them.
func compare(guild snowflake.ID, wanted []Command, current []json.RawMessage) ([]Change, []json.RawMessage, error) {
	body := []json.RawMessage{} // an empty list clears the scope; null would be refused
	for _, command := range wanted {
		raw, err := json.Marshal(command.inScope(guild))
		if err != nil {
			return nil, nil, fmt.Errorf("encoding %s: %w", command.key(), err)
		}
		body = append(body, raw)
	}
	want, _, err := index(body, guild)
	if err != nil {
		return nil, nil, err
	}
	have, foreign, err := index(current, guild)
	if err != nil {
		return nil, nil, err
	}

	var changes []Change
	for k, command := range want {
		if old, ok := have[k]; !ok {
			changes = append(changes, Change{Guild: guild, Name: k.name, Type: k.kind, Action: Added})
		} else if fields := differingFields("", old, command); len(fields) > 0 {
			changes = append(changes, Change{Guild: guild, Name: k.name, Type: k.kind, Action: Changed, Fields: fields})
		}
	}
	for k := range have {
		if _, ok := want[k]; !ok {
			changes = append(changes, Change{Guild: guild, Name: k.name, Type: k.kind, Action: Removed})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
	})
	return changes, append(body, foreign...), nil
}

// index normalises a list of commands. Those of a type that no bot can declare
// come back untouched as foreign: Discord refuses a list that drops an Entry Point.
func index(list []json.RawMessage, guild snowflake.ID) (commands map[key]object, foreign []json.RawMessage, err error) {
	commands = map[key]object{}
	for _, raw := range list {
		var command object
		if err := json.Unmarshal(raw, &command); err != nil {
			return nil, nil, fmt.Errorf("decoding a command: %w", err)
		}
		kind, _ := command["type"].(float64)
		k := Command{Type: int(kind), Name: asText(command["name"])}.key()
		if k.kind > MessageMenu {
			foreign = append(foreign, raw)
			continue
		}
		commands[k] = normalCommand(command, guild == 0)
		delete(commands[k], "type")
	}
	return commands, foreign, nil
}

// differingFields descends into options and choices while their names line up,
// and otherwise names the whole list.
func differingFields(prefix string, a, b object) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	var fields []string
	for _, field := range slices.Sorted(maps.Keys(all)) {
		as, isList := a[field].([]object)
		bs, _ := b[field].([]object)
		if isList && slices.EqualFunc(as, bs, func(x, y object) bool { return x["name"] == y["name"] }) {
			for i := range as {
				fields = append(fields, differingFields(fmt.Sprintf("%s%s.%s.", prefix, field, as[i]["name"]), as[i], bs[i])...)
			}
		} else if !reflect.DeepEqual(a[field], b[field]) {
			fields = append(fields, prefix+field)
		}
	}
	return fields
}
