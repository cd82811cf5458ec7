package mapfile_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, part)
	}
}

// pipe hides all but Read.
func pipe(content string) io.Reader { return struct{ io.Reader }{strings.NewReader(content)} }

func parse(t testing.TB, content string) *mapfile.Map {
	t.Helper()
	m, err := mapfile.Read(pipe(content), "map", mapfile.Options{})
	check(t, err)
	return m
}

// listen returns o with its warnings gathered in a text.
func listen(o mapfile.Options) (mapfile.Options, *strings.Builder) {
	heard := new(strings.Builder)
	o.Warnings = func(line string) { heard.WriteString(line + "\n") }
	return o, heard
}

// draw returns the cells with "/" between rows, and spaces between all but
// characters. A missing cell is "?", and an empty word "∅".
func draw(m *mapfile.Map) string {
	var rows []string
	for y := range m.Height {
		var cells []string
		for x := range m.Width {
			switch v := m.At(x, y); {
			case v.Missing:
				cells = append(cells, "?")
			case v.Text == "":
				cells = append(cells, "∅")
			default:
				cells = append(cells, v.Text)
			}
		}
		separator := " "
		if m.Kind == mapfile.Characters {
			separator = ""
		}
		rows = append(rows, strings.Join(cells, separator))
	}
	return strings.Join(rows, "/")
}

func maskOf(t testing.TB, s *mapfile.Selector, m *mapfile.Map) *grid.Mask {
	t.Helper()
	mask, err := s.Mask(nil, m)
	check(t, err)
	return mask
}

func rowOf[T grid.Number](t testing.TB, cells ...T) *mapfile.Map {
	t.Helper()
	m, err := mapfile.FromGrid(&grid.Grid[T]{Cells: cells, Width: len(cells), Height: 1, Stride: len(cells)}, nil)
	check(t, err)
	return m
}

// save writes files, given as pairs of a name and a content, into a new
// directory, and returns the path of the first.
func save(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		check(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	return filepath.Join(dir, files[0])
}

func load(t testing.TB, path string) *mapfile.Map {
	t.Helper()
	m, err := mapfile.ReadFile(path, mapfile.Options{})
	check(t, err)
	return m
}

func printed(t testing.TB, format string, src mapfile.Source) string {
	t.Helper()
	var out strings.Builder
	check(t, mapfile.Write(&out, format, src, mapfile.Options{}))
	return out.String()
}
