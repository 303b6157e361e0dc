package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// A archiveFile is a member of an archive.
type archiveFile struct {
	path    string
	mode    fs.FileMode
	content []byte
}

var hostTarget = target{runtime.GOOS, runtime.GOARCH}

// completionFiles maps each shell to the file name under which it looks for its script.
var completionFiles = []struct{ shell, name string }{
	{"bash", "yisp.bash"}, {"fish", "yisp.fish"}, {"powershell", "yisp.ps1"}, {"zsh", "_yisp"},
}

func (t target) programName() string {
	if t.os == "windows" {
		return "yisp.exe"
	}
	return "yisp"
}

// compile builds a static yisp in dir, and returns its path.
func (r release) compile(dir string, t target, tags string) (string, error) {
	path := filepath.Join(dir, t.programName())
	linkerFlags := "-s -w -X main.release=" + r.version
	cmd := exec.Command("go", "build", "-trimpath", "-tags="+tags, "-ldflags="+linkerFlags, "-o", path, "./cmd/yisp")
	cmd.Dir = r.sourceDir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	if _, err := captureOutput(cmd); err != nil {
		return "", fmt.Errorf("%s/%s: %w", t.os, t.arch, err)
	}
	return path, nil
}

func (r release) buildProgramFile(tempDir string, t target) (archiveFile, error) {
	path, err := r.compile(tempDir, t, "")
	if err != nil {
		return archiveFile{}, err
	}
	content, err := os.ReadFile(path)
	return archiveFile{path: t.programName(), mode: 0o755, content: content}, err
}

// collectSharedFiles returns the files that every archive contains in addition to the program.
func (r release) collectSharedFiles(tempDir string) ([]archiveFile, error) {
	notes, err := readFiles(r.sourceDir, "", "README.md", "NOTICE")
	if err != nil {
		return nil, err
	}
	scripts, err := r.generateCompletions(tempDir)
	if err != nil {
		return nil, err
	}
	licenses, err := r.collectLicenses()
	if err != nil {
		return nil, err
	}
	pages, err := r.generateManPages(tempDir)
	return slices.Concat(notes, []archiveFile{licenses}, scripts, pages), err
}

func (r release) generateCompletions(tempDir string) ([]archiveFile, error) {
	yisp, err := r.compile(tempDir, hostTarget, "")
	if err != nil {
		return nil, err
	}
	var scripts []archiveFile
	for _, c := range completionFiles {
		script, err := captureOutput(exec.Command(yisp, "completion", c.shell))
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, archiveFile{path: "completions/" + c.name, mode: 0o644, content: script})
	}
	return scripts, nil
}

func (r release) generateManPages(tempDir string) ([]archiveFile, error) {
	writer, err := r.compile(tempDir, hostTarget, "man")
	if err != nil {
		return nil, err
	}
	if _, err := captureOutput(exec.Command(writer, tempDir)); err != nil {
		return nil, err
	}
	names, err := fs.Glob(os.DirFS(tempDir), "*.1")
	if err != nil {
		return nil, err
	}
	return readFiles(tempDir, "man/man1/", names...)
}

// readFiles returns the named files of dir as members whose paths start with prefix.
func readFiles(dir, prefix string, names ...string) ([]archiveFile, error) {
	var files []archiveFile
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files = append(files, archiveFile{path: prefix + name, mode: 0o644, content: content})
	}
	return files, nil
}

func captureOutput(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return text, nil
}
