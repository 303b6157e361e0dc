package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"yisp"
)

func newArgoCDCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "argocd",
		Short: "Run as an Argo CD plugin",
		Long: `Build the working directory as Argo CD's environment describes it. The Application's parameters
become *values, and charts see the cluster's version and APIs. The root is as much of the repository
as Argo CD sent. YISP_ALLOW_CMD lists the programs that the build may run.`,
		Example: "  ARGOCD_APP_SOURCE_PATH=env/prod KUBE_VERSION=1.34.3 yisp argocd",
		Args:    cobra.NoArgs,
	}
	o := addBuildFlags(cmd)
	cmd.RunE = o.wrapAction(exitFailure, func(cmd *cobra.Command, _ []string) error {
		if err := readArgoCDEnvironment(&o.Options); err != nil {
			return err
		}
		result, err := yisp.Build(cmd.Context(), o.Options, ".")
		if err != nil {
			return err
		}
		return result.Write(cmd.Context(), os.Stdout, yisp.Encoding{})
	})
	return cmd
}

// readArgoCDEnvironment sets o from the variables of Argo CD and the sidecar. An Application can set only variables
// that start with ARGOCD_ENV_ or PARAM_, so it cannot extend its build's permissions.
func readArgoCDEnvironment(o *yisp.Options) error {
	sourcePath, isSet := os.LookupEnv("ARGOCD_APP_SOURCE_PATH")
	if !isSet {
		return errors.New("ARGOCD_APP_SOURCE_PATH is not set; outside Argo CD, use yisp build")
	}
	appDir, err := os.Getwd()
	if err != nil {
		return err
	}
	o.Dir, err = filepath.EvalSymlinks(appDir)
	if err != nil {
		return err
	}
	root, err := findExtractionRoot(o.Dir, sourcePath)
	if err != nil {
		return err
	}
	parameters, err := yisp.ArgoCDParameters(cmp.Or(os.Getenv("ARGOCD_APP_PARAMETERS"), "[]"))
	if err != nil {
		return err
	}
	o.Root = cmp.Or(o.Root, root)
	o.Values = append(o.Values, parameters...)
	o.KubeVersion = os.Getenv("KUBE_VERSION")
	o.APIVersions = splitEnvList("KUBE_API_VERSIONS")
	o.AllowCommands = append(o.AllowCommands, splitEnvList("YISP_ALLOW_CMD")...)
	return nil
}

func splitEnvList(name string) []string {
	return strings.FieldsFunc(os.Getenv(name), func(r rune) bool { return r == ',' })
}

// findExtractionRoot returns the directory that Argo CD extracted its files into. That may contain only part of the
// repository, while sourcePath always starts at the repository root. So it is the directory from which the longest
// suffix of sourcePath resolves to appDir, or else appDir itself.
func findExtractionRoot(appDir, sourcePath string) (string, error) {
	suffix := filepath.ToSlash(filepath.Clean(sourcePath))
	if !filepath.IsLocal(suffix) {
		return "", fmt.Errorf("ARGOCD_APP_SOURCE_PATH is %q, which is not a path inside a repository", sourcePath)
	}
	target, err := os.Stat(appDir)
	if err != nil {
		return "", err
	}
	for suffix != "" {
		for dir := appDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if resolvesWithinDir(dir, suffix, target) {
				return dir, nil
			}
		}
		_, suffix, _ = strings.Cut(suffix, "/")
	}
	return appDir, nil
}

// resolvesWithinDir reports whether path resolves from dir to target without a symlink that is absolute or escapes dir.
// Such a symlink would make the root a directory that contains other applications' files.
func resolvesWithinDir(dir, path string, target os.FileInfo) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	found, err := root.Stat(path)
	return err == nil && os.SameFile(found, target)
}
