package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writeText(path, text string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks the text of a file and the number of files in its directory.
func expect(t *testing.T, path, text string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != text || len(entries) != files {
		t.Errorf("got %q among %v, want %q among %d files", got, entries, text, files)
	}
}

func onlyOnLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's files")
	}
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	must(t, writeText(path, "old"))
	failure := errors.New("failure")
	err := Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return failure
	})
	if err != failure {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old", 1)
}

func TestRemoveUnfinished(t *testing.T) {
	onlyOnLinux(t)
	path := filepath.Join(t.TempDir(), "out")
	must(t, writeText(path, "old"))
	f, err := Create(path)
	must(t, err)
	expect(t, path, "old", 2)
	RemoveUnfinished()
	if f.Commit() == nil {
		t.Error("a removed file was committed")
	}
	expect(t, path, "old", 1)
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	onlyOnLinux(t)
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	must(t, os.Symlink("target", link))
	must(t, writeText(link, "first"))
	must(t, os.Chmod(target, 0o662))
	must(t, writeText(link, "second"))
	expect(t, target, "second", 2)
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode() != 0o662 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestDescriptorIsWrittenInPlace(t *testing.T) {
	onlyOnLinux(t)
	path := filepath.Join(t.TempDir(), "redirected")
	f, err := os.Create(path)
	must(t, err)
	defer f.Close()
	f.WriteString("before ")
	must(t, writeText(fmt.Sprint("/dev/fd/", f.Fd()), "after"))
	expect(t, path, "before after", 1)
}

func TestErrorsNameTheTarget(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "missing", "out"), ""} {
		if err := writeText(path, "text"); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestFailedWriteIsReported(t *testing.T) {
	onlyOnLinux(t)
	path := filepath.Join(t.TempDir(), "out")
	must(t, writeText(path, "old"))
	f, err := Create(path)
	must(t, err)
	good := f.file
	f.file, err = os.Open(good.Name()) // Refuses writes, as a full disk does.
	must(t, err)
	good.Close()
	if _, err := f.Write([]byte("new")); err == nil {
		t.Fatal("the write did not fail")
	}
	if f.Commit() == nil {
		t.Error("a file with a failed write was committed")
	}
	expect(t, path, "old", 1)
}
