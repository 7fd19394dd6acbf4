package framework

// Settings gives a constructor the plugin's table in bot.toml.
type Settings[T any] struct {
	files  *reloader
	plugin string
}

// Get returns the settings in force. They change on a reload, so call it for each use. Do not modify what it returns.
func (s Settings[T]) Get() T { return s.in(s.files.current()) }

// For is Get for a handler, which passes its event. It returns the settings that were in force when the interaction
// arrived, as [Interaction.T] does the translations, so that a reload meanwhile cannot mix the old and the new.
func (s Settings[T]) For(event interface{ snapshot() *configuration }) T {
	return s.in(event.snapshot())
}

func (i *Interaction) snapshot() *configuration { return i.config }

func (s Settings[T]) in(config *configuration) T {
	settings, _ := config.settings[s.plugin].(*T)
	return *settings
}

// SettingsDeclaration is the value of [Plugin.Settings].
type SettingsDeclaration struct {
	defaults    func() any
	constructor func(files *reloader, plugin string) any
}

// SettingsFrom declares a table of type T, a struct with toml tags, whose absent keys keep the values
// from defaults. If T has a method Validate() error, a file that fails it is refused.
func SettingsFrom[T any](defaults func() T) SettingsDeclaration {
	return SettingsDeclaration{
		defaults: func() any { return new(defaults()) },
		constructor: func(files *reloader, plugin string) any {
			return func() Settings[T] { return Settings[T]{files, plugin} }
		},
	}
}
