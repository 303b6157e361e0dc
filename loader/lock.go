package loader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"yisp/internal/atomicfile"
	"yisp/internal/diag"
	"yisp/internal/git"
	"yisp/internal/vfs"
)

// LockFile is the name of the file at the root that pins URLs and git addresses.
const LockFile = "yisp.lock"

// The versions of the lock file's format. A file uses the lowest that supports its pins, so that an older yisp can read
// it.
const (
	versionWithModules      = 1
	versionWithRepositories = 2
)

// pins records the expected content of each address. The keys are public names, which contain no credentials.
type pins struct {
	Modules      map[string]string `yaml:"modules,omitempty"`      // the digest of each download
	Repositories map[string]string `yaml:"repositories,omitempty"` // the commit of each ref of a repository
}

// clone returns a copy with non-nil maps.
func (p pins) clone() pins {
	copied := pins{Modules: map[string]string{}, Repositories: map[string]string{}}
	maps.Copy(copied.Modules, p.Modules)
	maps.Copy(copied.Repositories, p.Repositories)
	return copied
}

// lockDocument is the format of the lock file.
type lockDocument struct {
	Version int  `yaml:"version"`
	Pins    pins `yaml:",inline"`
}

func (s *Store) lockPath() string { return filepath.Join(s.Root(), LockFile) }

// readLock returns the current pins of the lock file, or none if the file is missing.
func (s *Store) readLock() (pins, error) {
	path := s.lockPath()
	data, err := s.ReadFile(path)
	if vfs.IsMissing(err) {
		return pins{}, nil
	}
	if err != nil {
		return pins{}, s.wrapReadError(path, err)
	}
	var stored lockDocument
	err = yaml.Unmarshal(data, &stored)
	if stored.Version > versionWithRepositories {
		return pins{}, fmt.Errorf("%s has format version %d, which needs a newer yisp", s.displayName(path),
			stored.Version)
	}
	if err == nil {
		err = stored.validate()
	}
	if err != nil {
		return pins{}, diag.Errorf(0, "%s is corrupt: %v", s.displayName(path), err).
			Hint("restore it from version control, or delete it and run yisp lock")
	}
	return stored.Pins, nil
}

func (stored lockDocument) validate() error {
	if stored.Version < versionWithModules {
		return errors.New("it has no version")
	}
	digest := regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
	for _, module := range slices.Sorted(maps.Keys(stored.Pins.Modules)) {
		if !digest.MatchString(stored.Pins.Modules[module]) {
			return fmt.Errorf("%s has no SHA-256 digest", module)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Pins.Repositories)) {
		if !git.IsObjectID(stored.Pins.Repositories[name]) {
			return fmt.Errorf("%s has no full commit id", name)
		}
	}
	return nil
}

// WriteLock pins what was downloaded, and returns the URLs whose pins changed. It keeps the other pins, which other
// entry points may need, and those that another process has added since the build began.
func (s *Store) WriteLock(ctx context.Context) (changed []string, err error) {
	if s.isOnDisk() {
		unlock, err := atomicfile.LockDir(ctx, s.Root())
		if err != nil {
			return nil, err
		}
		defer unlock()
		atomicfile.RemoveStaleFiles(s.Root())
	}
	merged, changed, err := s.mergePins()
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	// The files may be untrusted, and a symlink could point anywhere.
	_, readLinkErr := s.config.FS.ReadLink(s.lockPath())
	if readLinkErr == nil || !s.isOnDisk() {
		return nil, fmt.Errorf("cannot write %s: it must be a regular file on disk", s.displayName(s.lockPath()))
	}
	text, err := merged.encode()
	if err != nil {
		return nil, err
	}
	return changed, atomicfile.Write(s.lockPath(), text)
}

// mergePins adds the new pins to those currently in the lock file, and returns the sorted URLs whose pins changed.
func (s *Store) mergePins() (merged pins, changed []string, err error) {
	stored, err := s.readLock()
	if err != nil {
		return pins{}, nil, err
	}
	merged = stored.clone()
	downloaded := s.remote.getNewPins()
	for _, section := range []struct{ from, into map[string]string }{
		{from: downloaded.Modules, into: merged.Modules},
		{from: downloaded.Repositories, into: merged.Repositories},
	} {
		for _, name := range slices.Sorted(maps.Keys(section.from)) {
			pin := section.from[name]
			if err := s.remote.checkPin(name, section.into[name], pin); err != nil {
				return pins{}, nil, err
			}
			if section.into[name] != pin {
				section.into[name] = pin
				changed = append(changed, name)
			}
		}
	}
	slices.Sort(changed)
	return merged, changed, nil
}

func (s *Store) isOnDisk() bool {
	dir, err := s.config.FS.DiskPath(s.Root())
	return err == nil && dir == s.Root()
}

func (p pins) encode() ([]byte, error) {
	text := bytes.NewBufferString("# Written by `yisp lock`. Commit this file.\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	stored := lockDocument{Version: versionWithModules, Pins: p}
	if len(p.Repositories) > 0 {
		stored.Version = versionWithRepositories
	}
	if err := encoder.Encode(stored); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}
