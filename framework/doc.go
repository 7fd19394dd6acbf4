// Package framework is what the author of a command imports.
//
// A [Plugin] names the constructors of its commands. Each [Command] gets a [ComponentIdGenerator] at
// setup and returns its routes: [Slash], [UserCommand], [MessageCommand], [Button], [Select], [Modal]
// and [On]. The [CommandSystem] checks those declarations at start-up, and from then on routes every
// interaction to its handler, with options and payloads decoded into the handler's own types.
//
// A custom ID is a UUID whose payload is committed to the database before Discord sees it,
// so a component keeps working across restarts, crashes and replicas.
//
// Package app runs plugins as a bot, and package bottest tests them.
package framework
