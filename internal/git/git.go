// Package git runs the git program, to fetch commits and to read their contents.
package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"yisp/internal/program"
	"yisp/internal/vfs"
)

// Client runs git.
type Client struct {
	ctx context.Context
	// localVariables lists the environment variables that tie git to one repository. A hook runs with them set, and
	// they would make git ignore its working directory.
	localVariables []string
}

// NewClient returns a client whose programs end with ctx.
func NewClient(ctx context.Context) (Client, error) {
	c := Client{ctx: ctx}
	output, err := c.Run("", "rev-parse", "--local-env-vars")
	// Configuration variables are kept, as when git itself enters a submodule. CI passes safe.directory this way.
	c.localVariables = slices.DeleteFunc(strings.Fields(output), func(name string) bool {
		return name == "GIT_CONFIG_COUNT" || name == "GIT_CONFIG_PARAMETERS"
	})
	return c, err
}

func (c Client) newCommand(dir string, args ...string) program.Command {
	return program.Command{Name: "git", Args: args, Dir: dir, Unset: c.localVariables}
}

// Run returns what git prints, without the last line break.
func (c Client) Run(dir string, args ...string) (string, error) {
	out, err := c.newCommand(dir, args...).Run(c.ctx)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Objects reads the objects of one repository. It is safe for concurrent use.
type Objects struct {
	dir string // where git finds the repository
	// rawObjectProcess returns unconverted objects, checkoutProcess returns blobs as a checkout converts them, and
	// hashProcess returns the IDs of files in the work tree.
	rawObjectProcess, checkoutProcess, hashProcess *batchProcess
}

// OpenObjects returns the repository that git finds in dir. The options go before git's subcommand.
func (c Client) OpenObjects(dir string, options ...string) *Objects {
	newProcess := func(args ...string) *batchProcess {
		command := c.newCommand(dir, slices.Concat(options, args)...)
		command.Env = []string{"GIT_LFS_SKIP_SMUDGE=1"} // That filter would download.
		return c.newBatchProcess(command)
	}
	return &Objects{
		dir:              dir,
		rawObjectProcess: newProcess("cat-file", "--batch"),
		checkoutProcess:  newProcess("cat-file", "--batch", "--filters"),
		hashProcess:      newProcess("hash-object", "--stdin-paths"),
	}
}

// Dir returns the directory in which git finds the repository.
func (o *Objects) Dir() string { return o.dir }

// read returns the content of the named object.
func (o *Objects) read(name string, maxSize int64) (content []byte, err error) {
	var size int64
	var found bool
	err = o.rawObjectProcess.request(name, func(r *bufio.Reader) error {
		header, err := r.ReadString('\n')
		if size, found = parseObjectSize(header); !found {
			return err
		}
		// A line break follows the content.
		if size > maxSize {
			_, err = io.CopyN(io.Discard, r, size+1)
			return err
		}
		content = make([]byte, size+1)
		_, err = io.ReadFull(r, content)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, o.newMissingError(name)
	case size > maxSize:
		return nil, vfs.ErrTooLarge
	}
	return content[:size], nil
}

// parseObjectSize reads a header of git cat-file, which is "ID TYPE SIZE" or "NAME missing".
func parseObjectSize(header string) (size int64, found bool) {
	var id, kind string
	_, err := fmt.Sscan(header, &id, &kind, &size)
	return size, err == nil
}

func (o *Objects) newMissingError(name string) error {
	return fmt.Errorf("the repository in %s lacks the object %s; fetch it there", o.dir, name)
}

// Close stops git.
func (o *Objects) Close() {
	o.rawObjectProcess.close()
	o.checkoutProcess.close()
	o.hashProcess.close()
}
