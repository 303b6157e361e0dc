package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"time"
)

// createArchive puts files under topDir in the usual archive format of t.
func createArchive(t target, topDir string, files []archiveFile) (name string, content []byte, err error) {
	extension, write := ".tar.gz", writeTarGz
	if t.os == "windows" {
		extension, write = ".zip", writeZip
	}
	var archive bytes.Buffer
	err = write(&archive, topDir, files)
	return topDir + extension, archive.Bytes(), err
}

func writeTarGz(w io.Writer, topDir string, files []archiveFile) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	now := time.Now().Truncate(time.Second) // tar would round up, into the future
	for _, f := range files {
		header := &tar.Header{
			Name:    topDir + "/" + f.path,
			Mode:    int64(f.mode),
			Size:    int64(len(f.content)),
			ModTime: now,
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, topDir string, files []archiveFile) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: topDir + "/" + f.path, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
