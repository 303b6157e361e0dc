//go:build unix

package program

import (
	"os"
	"os/exec"
	"syscall"
)

// killProcessGroupOnCancel makes cancelling cmd also kill its child processes. On a terminal Ctrl-C already does, and a
// separate process group could not prompt for a passphrase there.
func killProcessGroupOnCancel(cmd *exec.Cmd) {
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close() // it was only opened to see if there is one
		return
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
