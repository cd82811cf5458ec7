package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Batch puts several files in their places and removes others: all, or none.
// The zero value works, and goroutines can share one.
type Batch struct {
	mu    sync.Mutex
	files []*File
	stale []string
	// failed is the first error, after which nothing can be committed.
	failed error
}

// committing keeps [RemoveUnfinished] from cutting a commit in two.
var committing sync.Mutex

// Add takes over a file that has all its bytes. It refuses a second file for one target.
func (b *Batch) Add(f *File) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := f.finish()
	if err == nil {
		err = f.checkAgainst(b.files)
	}
	if err != nil {
		f.Abort()
		return b.fail(err)
	}
	b.files = append(b.files, f)
	return nil
}

// Write is the package's [Write], but for leaving the file to Commit.
func (b *Batch) Write(path string, write func(io.Writer) error) error {
	return b.write(path, nil, write)
}

// Share adds a small file, which may be added again with the same content.
func (b *Batch) Share(path string, content []byte) error {
	return b.write(path, content, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func (b *Batch) write(path string, shared []byte, write func(io.Writer) error) error {
	f, err := Create(path)
	if err == nil {
		f.shared = shared
		err = f.fill(write)
	}
	if err != nil {
		return b.Fail(err)
	}
	return b.Add(f)
}

// Remove has Commit remove path, unless a file of the batch takes its place.
func (b *Batch) Remove(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stale = append(b.stale, path)
}

// Fail tells the batch that one of its files could not be made, and returns err.
func (b *Batch) Fail(err error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.fail(err)
}

func (b *Batch) fail(err error) error {
	if b.failed == nil {
		b.failed = err
	}
	return err
}

// checkAgainst returns an error if f would replace one of the others.
func (f *File) checkAgainst(others []*File) error {
	for _, other := range others {
		identical := f.shared != nil && bytes.Equal(f.shared, other.shared)
		if !f.InPlace() && !other.InPlace() && !identical && sameTarget(f.target, other.target) {
			if other.name == f.name {
				return f.describe(errors.New("two outputs have this name"))
			}
			return f.describe(fmt.Errorf("it is the same file as %s, which is written too", other.name))
		}
	}
	return nil
}

func sameTarget(a, b string) bool {
	return sameFile(a, b) || filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
}

func sameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Commit makes all the changes. If one fails, it takes back those before it.
// Either way the batch is empty afterwards.
func (b *Batch) Commit() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.reset()
	if b.failed != nil {
		return b.failed
	}
	committing.Lock()
	defer committing.Unlock()
	var log undoLog
	err := b.apply(&log)
	log.end(err != nil)
	return err
}

func (b *Batch) apply(log *undoLog) error {
	for _, path := range b.stale {
		aside := tempBeside(path)
		if err := os.Rename(path, aside); err == nil {
			*log = append(*log, change{path, aside})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return &fs.PathError{Op: "cannot remove", Path: path, Err: errors.Unwrap(err)}
		}
	}
	for i, f := range b.files {
		// Only now does it show whether the file system takes two new names for
		// one, as it may if they differ in letter case.
		if err := f.checkAgainst(b.files[:i]); err != nil {
			return err
		}
		if !f.InPlace() && i < len(b.files)-1 {
			if err := log.save(f.target); err != nil {
				return f.describe(err)
			}
		}
		if err := f.rename(); err != nil {
			return err
		}
	}
	return nil
}

// Abort drops the files. After Commit it does nothing, so it can be deferred.
func (b *Batch) Abort() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reset()
}

func (b *Batch) reset() {
	for _, f := range b.files {
		f.Abort()
	}
	b.files, b.stale, b.failed = nil, nil, nil
}

// change says where what was at path is kept, or "" if nothing was there.
type change struct{ path, aside string }

type undoLog []change

// save keeps what is at path. Where there are hard links, it stays there too.
func (l *undoLog) save(path string) error {
	aside := tempBeside(path)
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		aside = ""
	case err != nil:
		return err
	case info.IsDir():
		return errDirectory
	case os.Link(path, aside) != nil:
		if err := os.Rename(path, aside); err != nil {
			return err
		}
	}
	*l = append(*l, change{path, aside})
	return nil
}

// end drops what was kept, or with undo puts it back. What cannot be put back stays aside.
func (l undoLog) end(undo bool) {
	for _, c := range slices.Backward(l) {
		if undo && c.aside == "" {
			os.Remove(c.path)
		} else if c.aside != "" && (!undo || os.Rename(c.aside, c.path) == nil) {
			os.Remove(c.aside) // A rename between two links to one file leaves both.
		}
	}
}
