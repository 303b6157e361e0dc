package git

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"yisp/internal/program"
)

// batchProcess is a git command that answers one request for each line of its input. It starts on the first request,
// and is safe for concurrent use.
type batchProcess struct {
	start func() (*program.Process, error)

	mu        sync.Mutex
	process   *program.Process
	responses *bufio.Reader
	exitErr   error // why the process exited, or nil if it can take requests
}

func (c Client) newBatchProcess(command program.Command) *batchProcess {
	return &batchProcess{start: func() (*program.Process, error) { return command.Start(c.ctx) }}
}

// request sends a line, and calls readResponse. An error from that stops the process, as the stream is out of sync.
func (b *batchProcess) request(line string, readResponse func(*bufio.Reader) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.process == nil && b.exitErr == nil {
		if b.process, b.exitErr = b.start(); b.exitErr == nil {
			b.responses = bufio.NewReader(b.process.Stdout)
		}
	}
	if b.exitErr != nil {
		return b.exitErr
	}
	if _, err := fmt.Fprintln(b.process.Stdin, line); err != nil {
		return b.stop(err)
	}
	if err := readResponse(b.responses); err != nil {
		return b.stop(err)
	}
	return nil
}

// stop ends the process, and returns its own error or else cause. The caller holds the lock.
func (b *batchProcess) stop(cause error) error {
	if b.exitErr == nil && b.process != nil {
		b.exitErr = b.process.Close()
	}
	b.exitErr = cmp.Or(b.exitErr, cause)
	return b.exitErr
}

func (b *batchProcess) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	_ = b.stop(errors.New("the repository is closed")) // Every response that was read was complete.
}
