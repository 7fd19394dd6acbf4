// Package faults holds only tests. They run built bots against the emulator, over real sockets, while processes are
// killed, databases and Discord fail, handlers hang and load exceeds what can be served.
//
// SOAK_DURATION, such as 10m, lengthens TestSoak; run it with -v to see its figures.
package faults
