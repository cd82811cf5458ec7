package mapfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// within moves into a new directory that holds files, given as for save.
func within(t *testing.T, files ...string) { t.Chdir(filepath.Dir(save(t, files...))) }

func listing(t *testing.T) string {
	t.Helper()
	names, err := filepath.Glob("*")
	check(t, err)
	return strings.Join(names, " ")
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func placed(t *testing.T, epsg int) *mapfile.Map {
	t.Helper()
	world, err := mapfile.NewWorld([6]float64{100, 2, 0, 200, 0, -2}, "metre", epsg)
	check(t, err)
	m, err := mapfile.FromGrid(grid.New[uint8](2, 2), world)
	check(t, err)
	return m
}

func note(w io.Writer) error {
	_, err := io.WriteString(w, "note")
	return err
}

func TestBatchCommitsAllOrNone(t *testing.T) {
	const before = "a.tif a.tif.ovr"
	for name, spoil := range map[string]func(*mapfile.Batch){
		"nothing": func(*mapfile.Batch) {},
		"abort":   (*mapfile.Batch).Abort,
		"a value": func(b *mapfile.Batch) { mapfile.WriteFile("d.pbm", rowOf(t, 1, 2, 3), mapfile.Options{Batch: b}) },
		"a write": func(b *mapfile.Batch) { b.Add("d.txt", func(io.Writer) error { return errors.New("no") }) },
		"a name":  func(b *mapfile.Batch) { b.Add("./b.prj", note) },
		"rename":  func(*mapfile.Batch) { check(t, os.Mkdir("c.txt", 0o777)) },
	} {
		within(t, "a.tif", "old", "a.tif.ovr", "old")
		var b mapfile.Batch
		check(t, mapfile.WriteFile("a.tif", placed(t, 32633), mapfile.Options{Batch: &b}))
		check(t, mapfile.WriteFile("b.asc", placed(t, 32633), mapfile.Options{Batch: &b}))
		check(t, b.Add("c.txt", note))
		equal(t, contentOf(t, "a.tif"), "old")
		spoil(&b)
		equal(t, b.Commit() == nil, name == "nothing" || name == "abort")
		if name == "nothing" {
			equal(t, listing(t), "a.tif b.asc b.prj c.txt")
			equal(t, load(t, "a.tif").World.EPSG(), 32633)
			continue
		}
		equal(t, name+strings.TrimSuffix(listing(t), " c.txt"), name+before)
		equal(t, contentOf(t, "a.tif")+contentOf(t, "a.tif.ovr"), "oldold")
	}
}

func TestBatchRefusesTwoNamesOfOneFile(t *testing.T) {
	within(t, "old", "old")
	if os.Symlink("new", "link") != nil || os.Symlink(".", "here") != nil || os.Link("old", "hard") != nil {
		t.Skip("needs links")
	}
	whole, err := filepath.Abs("new")
	check(t, err)
	for second, first := range map[string]string{"./new": "new", "link": "new", "here/new": "new", whole: "new", "hard": "old"} {
		var b mapfile.Batch
		check(t, b.Add(first, note))
		wantError(t, b.Add(second, note), "the same file as "+first)
		b.Abort()
	}
}

func TestMapsShareOnlyIdenticalCompanions(t *testing.T) {
	within(t, "other", "")
	o := mapfile.Options{Batch: new(mapfile.Batch)}
	check(t, mapfile.WriteFile("a.asc", placed(t, 32633), o))
	check(t, mapfile.WriteFile("a.asc.gz", placed(t, 32633), o))
	check(t, o.Batch.Commit())
	equal(t, listing(t), "a.asc a.asc.gz a.prj other")
	check(t, mapfile.WriteFile("b.asc", placed(t, 32633), o))
	wantError(t, mapfile.WriteFile("b.asc.gz", placed(t, 32634), o), "b.prj")
	wantError(t, o.Batch.Commit(), "b.prj")
	equal(t, listing(t), "a.asc a.asc.gz a.prj other")
}

func TestStaleCompanions(t *testing.T) {
	for _, c := range []struct {
		before, path string
		epsg         int
		after, said  string
	}{
		{"a.tif a.tif.OVR a.tif.aux.xml a.tif.msk a.tif.msk.ovr a.TFW a.wld", "a.tif", 0, "a.tif", ""},
		{"a.png a.pgw a.png.aux.xml", "a.png", 0, "a.png", ""},
		{"a.asc a.prj a.asc.aux.xml", "a.asc", 0, "a.asc", ""},
		{"a.asc a.prj", "a.png", 32633, "a.asc a.png a.png.aux.xml a.prj", ""},
		{"a.asc a.png a.prj", "a.png", 0, "a.asc a.png a.prj", ""},
		{"a.jpg a.png a.wld", "a.png", 0, "a.jpg a.png a.wld", "a.wld was there before"},
		{"a.jpg a.wld", "a.png", 32633, "a.jpg a.png a.png.aux.xml a.pngw a.wld", ""},
		{"a.pgm a.pmw", "a.pgm", 32633, "a.pgm a.pgm.aux.xml a.wld", ""},
		{"a.tif", "a.pgm", 32633, "a.pgm a.pgm.aux.xml a.tif", "left to a.tif"},
		{"a.pmw a.ppm", "a.pgm", 32633, "a.pmw a.ppm", "a.pmw belongs to a.ppm"},
		{"a.tfw a.tif a.tiff", "a.tif", 32633, "a.tfw a.tif a.tiff", ""},
		{"a.tif a.tif.ovr", "a.tif.gz", 0, "a.tif a.tif.gz a.tif.ovr", ""},
		{"a.asc a.prj a.shp", "a.asc", 0, "a.asc a.prj a.shp", "a.prj was there before"},
		{"a.pgw a.png a.prj", "a.asc", 32633, "a.pgw a.png a.prj", "a.prj belongs to a.png"},
	} {
		var files []string
		for name := range strings.FieldsSeq(c.before) {
			files = append(files, name, "old")
		}
		within(t, files...)
		m := rowOf[uint8](t, 1, 2)
		if c.epsg != 0 {
			m = placed(t, c.epsg)
		}
		o, heard := listen(mapfile.Options{})
		if err := mapfile.WriteFile(c.path, m, o); err != nil {
			heard.WriteString(err.Error())
		}
		equal(t, listing(t), c.after)
		if !strings.Contains(heard.String(), c.said) || c.said == "" && heard.Len() > 0 {
			t.Errorf("%s over %s: heard %q, want %q", c.path, c.before, heard, c.said)
		}
	}
}

func TestFilesOfAReader(t *testing.T) {
	within(t, "a.pgm", "P2 1 1 255 0 ", "a.WLD", "2 0 0 -3 101 204.5", "a.prj", "EPSG:32633", "b.prj", "",
		"a.yaml", "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.1\n")
	for path, want := range map[string]string{"a.pgm": "a.pgm a.WLD a.prj", "a.yaml": "a.yaml a.pgm"} {
		r, err := mapfile.Open(path, mapfile.Options{})
		check(t, err)
		equal(t, strings.Join(r.Files(), " "), want)
		check(t, r.Close())
	}
}
