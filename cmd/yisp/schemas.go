package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newSchemasCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schemas",
		Short: "Manage stored schemas",
		Args:  cobra.NoArgs,
		// Without an action, cobra would accept an unknown subcommand and print the help.
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newPullCommand("pull"))
	return cmd
}

func newPullCommand(name string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name,
		Short:   "Store the schemas of a cluster or of Terraform providers in .yisp/schemas",
		Example: "  yisp schemas pull --context prod\n  yisp schemas pull --providers env/prod",
		Args:    cobra.NoArgs,
		Hidden:  name != "pull",
	}
	o := addUnvalidatedBuildFlags(cmd)
	f := cmd.Flags()
	out := f.String("out", "", "write this .jsonl `file` instead")
	providers := f.String("providers", "", "query tofu or terraform for the providers of the entry at this `path`")
	f.String("context", "", "`name` of the kubeconfig context to use")
	f.String("kubeconfig", "", "the kubeconfig `file` to use")
	for _, forCluster := range []string{"out", "context", "kubeconfig"} {
		cmd.MarkFlagsMutuallyExclusive("providers", forCluster)
	}
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, _ []string) error {
		if f.Changed("providers") {
			return pullProviders(cmd.Context(), o.Options, *providers)
		}
		var flags []string
		for _, name := range []string{"context", "kubeconfig"} {
			if flag := f.Lookup(name); flag.Changed {
				flags = append(flags, "--"+name+"="+flag.Value.String())
			}
		}
		pulled, err := yisp.PullSchemas(cmd.Context(), o.Options, *out, flags...)
		if err != nil {
			return err
		}
		for _, api := range pulled.UnavailableAPIs {
			fmt.Fprintf(os.Stderr, "warning: the API %s is unavailable, so its kinds are omitted\n", api)
		}
		return writeStdout(fmt.Sprintf("wrote %d kinds of %s to %s\n", pulled.TypeCount, pulled.Source, pulled.Path))
	})
	return cmd
}

func pullProviders(ctx context.Context, o yisp.Options, path string) error {
	all, err := yisp.PullProviders(ctx, o, path)
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, pulled := range all {
		fmt.Fprintf(&lines, "wrote %d types of %s to %s\n", pulled.TypeCount, pulled.Source, pulled.Path)
	}
	return writeStdout(lines.String())
}
