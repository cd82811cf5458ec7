// Package atomicfile writes a file beside its target and renames it when it is
// whole, so that a failure leaves an earlier file as it was.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// File is an output that is not yet in its place. End it with Commit or Abort.
type File struct {
	file   *os.File
	name   string // as the user gave it
	target string // name with its links followed, or "" if written in place
	failed error  // of the first write that failed
	ended  bool
	shared []byte // the content, if a batch may hold the file twice
}

var errDirectory = errors.New("it is a directory")

// unfinished holds the paths of the temporary files that exist.
var unfinished sync.Map

// Create starts the file that will become path. A symbolic link is followed and
// kept, and an existing file keeps its permissions. What cannot be replaced (a
// device, a pipe, /dev/stdout) is written in place.
func Create(path string) (*File, error) {
	f := &File{name: path}
	if err := f.open(); err != nil {
		return nil, f.describe(err)
	}
	return f, nil
}

func (f *File) open() error {
	target, descriptor, err := followLinks(f.name)
	if err != nil {
		return err
	}
	old, err := os.Stat(f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.name != "":
		return f.openBeside(target, nil)
	case err != nil:
		return err
	case old.IsDir():
		return errDirectory
	case descriptor || !old.Mode().IsRegular():
		// Appending keeps what the shell has already sent to the same file.
		f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}
	// A rename would replace a read-only file, which a plain write would not.
	probe, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()
	return f.openBeside(target, old)
}

// followLinks returns the file that path leads to, which need not exist, and
// whether it goes by way of an open descriptor, as /dev/stdout does.
func followLinks(path string) (target string, descriptor bool, err error) {
	const maxLinks = 40
	for range maxLinks {
		dir, base := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, base)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return path, true, nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, false, nil
		}
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}

func (f *File) openBeside(target string, old fs.FileInfo) (err error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp := tempBeside(target)
	unfinished.Store(temp, nil)
	if f.file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		unfinished.Delete(temp)
		return err
	}
	f.target = target
	if old != nil {
		_ = f.file.Chmod(mode) // Undoes the umask. Some file systems have no permissions.
	}
	return nil
}

func tempBeside(path string) string {
	dir, _ := filepath.Split(path) // not cleaned, since .. may follow a link
	return dir + fmt.Sprintf(".gridflood-%016x.tmp", rand.Uint64())
}

// InPlace reports whether the file is a device or a pipe, which cannot seek.
func (f *File) InPlace() bool { return f.target == "" }

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.failed = cmp.Or(f.failed, err)
	return n, f.describe(err)
}

// Seek works unless the file is written in place.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	at, err := f.file.Seek(offset, whence)
	return at, f.describe(err)
}

// Commit puts the file in its place. If that fails, nothing is left behind.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.finish(); err != nil {
		return err
	}
	return f.rename()
}

func (f *File) finish() error { return f.describe(cmp.Or(f.failed, f.file.Close())) }

func (f *File) rename() error {
	if !f.InPlace() {
		if err := os.Rename(f.file.Name(), f.target); err != nil {
			return f.describe(err)
		}
	}
	f.ended = true
	unfinished.Delete(f.file.Name())
	return nil
}

// Abort drops the file. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	if f.ended {
		return
	}
	f.ended = true
	f.file.Close()
	if !f.InPlace() {
		os.Remove(f.file.Name())
		unfinished.Delete(f.file.Name())
	}
}

// RemoveUnfinished removes every file that is still being written. It is for a
// program that is about to exit on a signal, and may be called from any goroutine.
func RemoveUnfinished() {
	committing.Lock()
	defer committing.Unlock()
	unfinished.Range(func(path, _ any) bool {
		os.Remove(path.(string))
		return true
	})
}

// Write makes the file at path from what write sends to a buffered writer.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	if err := f.fill(write); err != nil {
		return err
	}
	return f.Commit()
}

// fill aborts the file unless write succeeds.
func (f *File) fill(write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(f, 64<<10)
	err := write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		f.Abort()
	}
	return err
}

// describe makes an error name the user's file and not the temporary one.
func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &fs.PathError{Op: "cannot write", Path: f.name, Err: err}
}
