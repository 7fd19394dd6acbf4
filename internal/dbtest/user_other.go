//go:build !unix

package dbtest

import "os/exec"

func giveToServerUser(string) error { return errNotInstalled }

func detachAsServerUser(*exec.Cmd) {}
