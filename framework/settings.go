package framework

// Settings gives a constructor the plugin's table in bot.toml.
type Settings[T any] struct{ current func() any }

// Get returns the settings in force. They change on a reload, so call it for each use. Do not modify what it returns.
func (s Settings[T]) Get() T {
	settings, _ := s.current().(*T)
	return *settings
}

// SettingsDeclaration is the value of [Plugin.Settings].
type SettingsDeclaration struct {
	defaults    func() any
	constructor func(current func() any) any
}

// SettingsFrom declares a table of type T, a struct with toml tags, whose absent keys keep the values
// from defaults. If T has a method Validate() error, a file that fails it is refused.
func SettingsFrom[T any](defaults func() T) SettingsDeclaration {
	return SettingsDeclaration{
		defaults: func() any { return new(defaults()) },
		constructor: func(current func() any) any {
			return func() Settings[T] { return Settings[T]{current} }
		},
	}
}
