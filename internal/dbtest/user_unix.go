//go:build unix

package dbtest

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody runs the server when the tests run as root, which PostgreSQL refuses.
const nobody = 65534

func giveToServerUser(folder string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(folder, nobody, nobody)
}

// detachAsServerUser also keeps a signal to the test's process group from the command, which must outlive it to clean up.
func detachAsServerUser(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}
