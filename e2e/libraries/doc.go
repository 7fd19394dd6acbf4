// Package libraries judges the emulator from outside: one small bot, written on each of three other libraries,
// must get through the same day in a guild.
package libraries
