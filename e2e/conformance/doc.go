// Package conformance states what the emulator does over REST and the gateway, as checks that can also be put
// to Discord itself. They run on the emulator unless CONFORMANCE_LIVE_TOKEN and CONFORMANCE_LIVE_GUILD name a bot
// and a throwaway guild in which it is an administrator.
//
// The live target has never been run.
package conformance
