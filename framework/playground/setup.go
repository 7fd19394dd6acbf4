package playground

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// setUp applies the parts of a World that need the bot to be running.
func (b *bot) setUp(ctx context.Context, p program) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 6*patience)
	defer cancel()
	w := p.world()
	for _, plugin := range slices.Sorted(maps.Keys(w.Settings)) {
		err = errors.Join(err, b.furnisher.once("Settings of "+plugin, w.Settings[plugin], func() error {
			return p.changeSettings(ctx, settingsRequest{b.furnisher.guildID, plugin, b.furnisher.resolve(w.Settings[plugin])})
		}))
	}
	runs := map[string]int{}
	for _, command := range w.Setup {
		command.Name = strings.TrimPrefix(command.Name, "/")
		runs[command.Name]++
		name := fmt.Sprintf("Setup command /%s (%d)", command.Name, runs[command.Name])
		err = errors.Join(err, b.furnisher.once(name, command, func() error { return b.runAsOwner(ctx, p, command) }))
	}
	return err
}

func (b *bot) runAsOwner(ctx context.Context, p program, command Command) error {
	channel, err := b.furnisher.channel(cmp.Or(command.In, "general"))
	if err != nil {
		return err
	}
	options := emulator.Values{}
	for name, values := range b.furnisher.resolve(command.Options) {
		options[name] = strings.Join(values, " ")
	}
	i, err := b.discord.As(b.discord.Owner().ID, channel).Slash(command.Name, options)
	if err == nil {
		err = i.Wait(ctx)
	}
	if err == nil {
		_, err = p.skip(ctx, 0) // until the handler is done
	}
	if err != nil {
		return err
	}
	t, _ := b.traces.newest(func(t trace) bool { return t.Interaction == i.ID })
	if t.Outcome == wiring.OK {
		return nil
	}
	for _, reply := range i.Messages() {
		t.Error = cmp.Or(t.Error, reply.Content)
	}
	return fmt.Errorf("%s: %s", t.Outcome, t.Error)
}

// texts is each value as the words that would be typed.
func (v Values) texts() map[string][]string {
	texts := map[string][]string{}
	for name, value := range v {
		list := reflect.ValueOf(value)
		if list.Kind() != reflect.Slice {
			list = reflect.ValueOf([]any{value})
		}
		texts[name] = []string{}
		for _, element := range list.Seq2() {
			texts[name] = append(texts[name], fmt.Sprint(element.Interface()))
		}
	}
	return texts
}

// MarshalJSON writes the values as text, so that a duration or a large number reads the same in another process.
func (v Values) MarshalJSON() ([]byte, error) { return json.Marshal(v.texts()) }

// resolve turns the names among the values into IDs. What names nothing is left alone, since "#5865f2" may be a colour.
func (f *furnisher) resolve(values Values) map[string][]string {
	resolved := values.texts()
	for _, texts := range resolved {
		for i, text := range texts {
			if id, err := f.channel(text); err == nil && strings.HasPrefix(text, "#") {
				texts[i] = id.String()
			} else if id, err := f.roleOrUser(text); err == nil && strings.HasPrefix(text, "@") {
				texts[i] = id.String()
			}
		}
	}
	return resolved
}
