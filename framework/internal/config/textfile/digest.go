package textfile

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io/fs"
)

// Digest is a file system that sums up what is read through it, to tell whether two readings saw the same files.
type Digest struct {
	files fs.FS
	sum   hash.Hash
}

// NewDigest returns a Digest of files, for one goroutine.
func NewDigest(files fs.FS) Digest { return Digest{files, sha256.New()} }

// Open implements fs.FS.
func (d Digest) Open(name string) (fs.File, error) {
	file, err := d.files.Open(name)
	if err != nil {
		return nil, err
	}
	d.sum.Write([]byte("\x00" + name + "\x00"))
	return digestedFile{file, d.sum}, nil
}

// ReadDir implements fs.ReadDirFS.
func (d Digest) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(d.files, name) }

// Sum returns the digest of all that has been read.
func (d Digest) Sum() string { return hex.EncodeToString(d.sum.Sum(nil)) }

type digestedFile struct {
	fs.File
	sum hash.Hash
}

func (f digestedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.sum.Write(p[:n])
	return n, err
}
