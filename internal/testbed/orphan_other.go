//go:build !linux

package testbed

import "syscall"

// newKillOnExitAttr returns nil, as this system has no parent-death signal.
func newKillOnExitAttr() *syscall.SysProcAttr { return nil }
