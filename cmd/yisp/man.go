//go:build man

package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	cobradoc "github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// With the tag man, the program writes its man pages and does nothing else:
//
//	go run -tags man ./cmd/yisp DIRECTORY
//
// The tag keeps a Markdown parser, and its start-up time, out of the shipped binary.
func init() {
	if err := writeManPages(os.Args[1:]); err != nil {
		printError(err)
		os.Exit(exitFailure)
	}
	os.Exit(0)
}

func writeManPages(args []string) error {
	if len(args) != 1 {
		return errors.New("specify the output directory for the man pages")
	}
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	root.DisableAutoGenTag = true
	escapeMarkdown(root)
	header := &cobradoc.GenManHeader{Source: "yisp " + getVersion(), Manual: "yisp manual"}
	return cobradoc.GenManTree(root, header, args[0])
}

// escapeMarkdown preserves help text such as "*items", which cobra would parse as Markdown.
func escapeMarkdown(cmd *cobra.Command) {
	escaper := strings.NewReplacer("*", `\*`, "<", `\<`, "…", "...") // not every man reads UTF-8
	cmd.Use = escaper.Replace(cmd.Use)
	cmd.Short = escaper.Replace(cmd.Short)
	cmd.Long = escaper.Replace(cmd.Long)
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(f)
		f.Usage = escaper.Replace(usage)
	})
	for _, sub := range cmd.Commands() {
		escapeMarkdown(sub)
	}
}
