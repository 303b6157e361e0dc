package lsp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"yisp/internal/testbed"
)

// TestNeovim drives the real binary from a real client, with the configuration that the manual quotes.
func TestNeovim(t *testing.T) {
	testbed.RequirePrograms(t, "nvim")
	home := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", home, "../../../cmd/yisp").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	here, err := os.Getwd()
	requireNoError(t, err)
	cmd := exec.CommandContext(t.Context(), "nvim", "--headless", "-n", "-i", "NONE",
		"-u", filepath.Join(here, "../../../editors/neovim/yisp.lua"), "-l", filepath.Join(here, "testdata/neovim.lua"))
	cmd.Dir = writeProject(t, sampleProject)
	cmd.Env = append(cmd.Environ(), "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		cmd.Env = append(cmd.Env, "XDG_"+name+"_HOME="+home)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
