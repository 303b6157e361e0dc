package testbed

import "syscall"

// newKillOnExitAttr makes the kernel kill a server when the test process exits, even by a signal or a panic.
func newKillOnExitAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
