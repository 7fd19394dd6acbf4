package bottest

import "github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"

// Tests run disgo on the codec that app.Main gives it. That is a global, so it is set before any test can read it.
func init() { codec.Install() } //nolint:gochecknoinits // see above
