package framework

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var pluginName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)

// checkPlugins finds the mistakes that keep the plugins from being built at all.
func checkPlugins(plugins []Plugin) (mistakes []error) {
	mistake := func(format string, args ...any) { mistakes = append(mistakes, fmt.Errorf(format, args...)) }
	present := map[string]bool{}
	for _, plugin := range plugins {
		switch {
		case !pluginName.MatchString(plugin.Name):
			mistake("plugin %q: a name is 1 to 32 lower-case letters, digits, - and _, and begins with a letter", plugin.Name)
		case plugin.Name == corePlugin.Name || plugin.Name == "core":
			mistake("plugin %s: that name is the framework's own", plugin.Name)
		case present[plugin.Name]:
			mistake("plugin %s: the bot has two plugins of that name", plugin.Name)
		}
		present[plugin.Name] = true
	}
	for _, plugin := range plugins {
		for _, required := range plugin.Requires {
			if !present[required] {
				mistake("plugin %s: it requires the plugin %s; add that to the bot", plugin.Name, required)
			}
		}
		for i, constructor := range plugin.Commands {
			t := reflect.TypeOf(constructor)
			if t == nil || t.Kind() != reflect.Func || t.NumOut() == 0 || !t.Out(0).Implements(reflect.TypeFor[Command]()) {
				mistake("plugin %s: Commands[%d] is a %v; it must be a function that returns a type with the method "+
					"Setup(framework.ComponentIdGenerator) []framework.Route", plugin.Name, i, t)
			}
		}
	}
	return append(mistakes, clashingTypes(plugins)...)
}

// clashingTypes finds what two plugins both provide. fx would too, but name only one of them, amid a stack trace.
func clashingTypes(plugins []Plugin) (mistakes []error) {
	owners := map[reflect.Type]string{}
	for _, plugin := range plugins {
		constructors := slices.Clone(plugin.Commands)
		if !slices.Contains(plugin.Services, any(fx.Private)) {
			constructors = append(constructors, plugin.Services...)
		}
		if declared := plugin.Settings; declared.constructor != nil {
			constructors = append(constructors, declared.constructor(nil, plugin.Name))
		}
		if declared := plugin.ServerSettings; declared.constructor != nil {
			constructors = append(constructors, declared.constructor(nil, plugin.Name))
		}
		for _, constructor := range constructors {
			t := reflect.TypeOf(constructor)
			if t == nil || t.Kind() != reflect.Func || t.NumOut() == 0 || isFxOut(t.Out(0)) {
				continue
			}
			if owner, taken := owners[t.Out(0)]; !taken {
				owners[t.Out(0)] = plugin.Name
			} else if owner != plugin.Name {
				mistakes = append(mistakes, fmt.Errorf("plugin %s: plugin %s already provides the type %s", plugin.Name, owner, t.Out(0)))
			}
		}
	}
	return mistakes
}

// isFxOut reports a struct of results, which any number of plugins may return to add to a group.
func isFxOut(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	field, ok := t.FieldByName("Out")
	return ok && field.Type == reflect.TypeFor[fx.Out]()
}

// pluginOptions uses plain Provide and Populate, which keep the plugins' order and name the author's constructor in errors.
// Registering comes last, in an invoke, so that commands can ask for the CommandSystem without a cycle.
func (a *assembly) pluginOptions() fx.Option {
	s := a.system
	options := []fx.Option{
		fx.Provide(a.newPresence, func() *Gateway { return &Gateway{&a.speaker} }),
		fx.Supply(s, a.background),
		fx.Provide(func() Clock { return clockFunc(s.services.Now) }, func() Cluster { return s.services.Cluster }),
		fx.Provide(func() *state.State { return (*state.State)(a.listeners.state.Use()) }),
	}
	built := make([][]reflect.Value, len(s.plugins))
	for i, plugin := range s.plugins {
		module := []fx.Option{fx.Provide(plugin.Services...), fx.Provide(plugin.Commands...)}
		if declared := plugin.Settings; declared.constructor != nil {
			module = append(module, fx.Provide(declared.constructor(s.files, plugin.Name)))
		}
		if declared := plugin.ServerSettings; declared.constructor != nil {
			module = append(module, fx.Provide(declared.constructor(s.settings, plugin.Name)))
		}
		if plugin.Options != nil {
			module = append(module, plugin.Options)
		}
		for _, constructor := range plugin.Commands {
			command := reflect.New(reflect.TypeOf(constructor).Out(0))
			built[i] = append(built[i], command.Elem())
			module = append(module, fx.Populate(command.Interface()))
		}
		options = append(options, fx.Module("plugin "+plugin.Name, module...))
	}
	startLast := func(lifecycle fx.Lifecycle, cluster Cluster) {
		lifecycle.Append(fx.StartHook(func(ctx context.Context) error { return a.background.start(ctx, cluster) }))
	}
	return fx.Options(append(options, fx.Invoke(func() error { return a.register(built) }, startLast))...)
}

func (a *assembly) register(commands [][]reflect.Value) error {
	s, builder := a.system, newTableBuilder()
	for i := range s.plugins {
		plugin := &s.plugins[i]
		for _, value := range commands[i] {
			command, _ := reflect.TypeAssert[Command](value)
			for _, declared := range command.Setup(ComponentIdGenerator{system: s, plugin: plugin.Name}) {
				builder.add(plugin, declared)
			}
		}
	}
	for _, listener := range a.housekeeping.deletionListeners() {
		builder.add(corePlugin, listener)
	}
	builder.add(corePlugin, s.offers.listener())
	a.keepServerSettings(builder)
	a.followChat(builder)
	checkForms(s, builder)
	a.followState(builder)
	t := builder.finish()
	a.listeners.declare(t.listeners)
	if err := joinMistakes(append(builder.mistakes, s.files.declare(t.topLevel)...)); err != nil {
		return err
	}
	s.table.Store(t)
	return nil
}

// checkForms lays out each modal once, so that one that breaks a limit is found now and not by a user.
func checkForms(s *CommandSystem, builder *tableBuilder) {
	english := &Interaction{in: &wire.Interaction{}, config: s.files.current()}
	for _, r := range builder.all {
		if r.form != nil && len(r.mistakes) == 0 {
			if _, err := s.services.Client.Prepare(s.handling, r.form.Sample(r.payload, english.label)); err != nil {
				builder.mistake(r, err)
			}
		}
	}
}

func joinMistakes(mistakes []error) error {
	if len(mistakes) < 2 {
		return errors.Join(mistakes...)
	}
	lines := errors.Join(mistakes...).Error()
	return fmt.Errorf("%d mistakes:\n  %s", len(mistakes), strings.ReplaceAll(lines, "\n", "\n  "))
}
