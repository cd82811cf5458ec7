package project

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// workplace is a folder away from the checkout, with a copy of examples/, in
// which a freshly built gridflood runs.
type workplace struct {
	t        *testing.T
	bin, dir string
}

func buildBinary(t *testing.T) (bin string) {
	bin = t.TempDir()
	goCommand(t, "build", "-o", bin+string(filepath.Separator), "./cmd/gridflood")
	return bin
}

func newWorkplace(t *testing.T, bin string) workplace {
	w := workplace{t, bin, t.TempDir()}
	if err := os.CopyFS(filepath.Join(w.dir, "examples"), os.DirFS(root+"/examples")); err != nil {
		t.Fatal(err)
	}
	w.write("go.mod", "module workplace\n\ngo 1.26.0\n")
	return w
}

func (w workplace) write(name, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// run returns a program's standard output. Exit status 1 is an answer, "no".
func (w workplace) run(program string, args ...string) string {
	w.t.Helper()
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	cmd.Env = append(os.Environ(), "PATH="+w.bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	out, err := cmd.Output()
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		w.t.Fatalf("%v: %v\n%s%s", args, err, out, &stderr)
	}
	return string(out)
}

func (w workplace) gridflood(args ...string) string {
	w.t.Helper()
	return w.run(filepath.Join(w.bin, "gridflood"), args...)
}

// commands returns the names that the help lists.
func (w workplace) commands() (names []string) {
	_, list, _ := strings.Cut(w.gridflood("--help"), "Available Commands:")
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(list, -1) {
		names = append(names, match[1])
	}
	return names
}
