//go:build !unix

package program

import "os/exec"

// killProcessGroupOnCancel has nothing to add where the console sends Ctrl-C to every program on it.
func killProcessGroupOnCancel(*exec.Cmd) {}
