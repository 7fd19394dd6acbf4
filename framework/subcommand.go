package framework

import "context"

// Subcommand is a word that a plugin adds to the bot's command line, as in `mybot kudos-export file.csv`.
// It runs in a process of its own, on the bot's database, with the bot built but not started.
type Subcommand struct {
	// Name is the word, and Help its line in --help.
	Name, Help string
	// New is a constructor that returns a [SubcommandFunc] and perhaps an error.
	// It may ask for all that a command's constructor may.
	New any
}

// SubcommandFunc does a subcommand's work, given the words that follow its name. An error is printed, and the program exits with 1.
type SubcommandFunc func(ctx context.Context, args []string) error
