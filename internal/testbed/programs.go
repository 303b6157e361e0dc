package testbed

import (
	"os"
	"os/exec"
	"testing"
)

// RequirePrograms skips a test when a program is missing. In CI, where all are installed, it fails instead.
func RequirePrograms(t testing.TB, programs ...string) {
	t.Helper()
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			skipOrFailMissing(t, name)
		}
	}
}

func skipOrFailMissing(t testing.TB, name string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed; .ci/run installs it", name)
}
