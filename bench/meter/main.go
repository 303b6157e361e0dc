//go:build unix

// Command meter runs a program and prints its time in nanoseconds and its peak memory in bytes.
//
//	meter OUTPUT-FILE PROGRAM [ARGUMENT…]
//
// A child's peak memory starts at that of the process that started it. The benchmark buffers
// whole outputs, so it starts each program through this one, which is smaller than any of them.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: meter OUTPUT-FILE PROGRAM [ARGUMENT…]")
	}
	output, err := os.Create(args[0])
	if err != nil {
		return err
	}
	defer output.Close()
	// The first start of a process probes the kernel, which is not the program's time.
	if _, err := os.FindProcess(os.Getpid()); err != nil {
		return err
	}
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, output, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	elapsed := time.Since(start)
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024 // Only macOS counts in bytes.
	}
	_, err = fmt.Println(elapsed.Nanoseconds(), peak)
	return err
}
