package mapfile_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

// sample returns the path of a small file that GDAL or tifffile wrote for this project.
func sample(name string) string { return filepath.Join("testdata", "gdal", name) }

func TestCellsMeanWhatTheyDoToGDAL(t *testing.T) {
	for _, c := range []struct {
		name       string
		options    mapfile.Options
		want, said string
	}{
		{name: "alpha16.tif", want: "20 20 10 10/20 10 10 30/10 10 30 30"},
		{name: "pam_nodata.tif", want: "1 1 ? ?/1 ? ? 2/? ? 2 2"},
		{name: "nodata.asc", want: "1 1 ? ?/1 ? ? 2/? ? 2 2"},
		{name: "internal_mask.tif", want: "2 2 ? ?/2 ? ? 3/? ? 3 3"},
		{name: "internal_mask.tif", options: mapfile.Options{Window: image.Rect(2, 1, 4, 3)}, want: "? 3/3 3"},
		{name: "internal_mask.tif", options: mapfile.Options{NoData: "3"}, want: "2 2 ? ?/2 ? ? ?/? ? ? ?"},
		{name: "beside.png", want: "255 ? 0/? 5 254"},
		{name: "beside.png", options: mapfile.Options{Window: image.Rect(0, 1, 2, 2)}, want: "? 5"},
		{name: "masked.jpg", want: "80 ? 80/? 80 80", said: "JPEG is lossy"},
		{name: "alpha_float.tif", options: mapfile.Options{Band: 2}, want: "7 ? 9/? 2 3"},
		{name: "nbits4.tif", want: "0 1 2"},
		{name: "grey_table.tif", want: "0 1 2"},
		{name: "bool.tif", want: "0 255 255", said: "the selector dark selects the True"},
		{name: "imagej.tif", options: mapfile.Options{Page: 3, Window: image.Rect(0, 3, 5, 4)}, want: "55 56 57 58 59"},
		{name: "imagej.tif", options: mapfile.Options{Window: image.Rect(0, 0, 2, 1)}, want: "0 1", said: "has 3 pages"},
	} {
		o, heard := listen(c.options)
		r, err := mapfile.Open(sample(c.name), o)
		check(t, err)
		_, err = r.ReadBand(nil, 1)
		check(t, err)
		check(t, r.Rewind())
		m, err := r.ReadAll()
		check(t, err)
		check(t, r.Close())
		equal(t, c.name+" "+draw(m), c.name+" "+c.want)
		if !strings.Contains(heard.String(), c.said) || c.said == "" && heard.Len() > 0 {
			t.Errorf("%s: heard %q, want %q", c.name, heard, c.said)
		}
		for _, name := range []string{"copy.tif", "copy.asc", "copy.png"} {
			copied, _ := fileOf(t, name, m)
			equal(t, c.name+name+draw(load(t, copied)), c.name+name+c.want)
		}
	}
	equal(t, draw(parse(t, contentOf(t, sample("internal_mask.tif")))), "2 2 ? ?/2 ? ? 3/? ? 3 3")
}

func TestAMaskOverEveryValueWidensTheType(t *testing.T) {
	pam := "P7\nWIDTH 257\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x07\x00"
	want := "?"
	for v := range 256 {
		pam, want = pam+string([]byte{byte(v), 1}), fmt.Sprint(want, " ", v)
	}
	m := load(t, save(t, "a.pam", pam, "a.wld", "1 0 0 -1 0 0"))
	equal(t, m.Type()+draw(m), "uint16"+want)
}

func TestAFillDoesNotTakeTheValueOfMaskedCells(t *testing.T) {
	_, err := mapfile.NewFill(load(t, sample("internal_mask.tif")), "255")
	wantError(t, err, "masked cells")
	m, err := mapfile.ReadFile(sample("internal_mask.tif"), mapfile.Options{NoData: "99"})
	check(t, err)
	_, err = mapfile.NewFill(m, "255")
	check(t, err)
}

func TestJPEGInTIFF(t *testing.T) {
	for _, name := range []string{"jpeg_ycbcr", "jpeg_rgb"} {
		o, heard := listen(mapfile.Options{})
		m, err := mapfile.ReadFile(sample(name+".tif"), o)
		check(t, err)
		equal(t, draw(m), draw(load(t, sample(name+".png"))))
		equal(t, strings.Count(heard.String(), "\n"), strings.Count(heard.String(), "JPEG is lossy"))
	}
}

func TestOrderOfCompanions(t *testing.T) {
	const aux = `<PAMDataset><SRS>EPSG:2263</SRS><GeoTransform>1, 2, 0, 3, 0, -2</GeoTransform>
		<PAMRasterBand band="1"><NoDataValue>1</NoDataValue></PAMRasterBand></PAMDataset>`
	const world = "6\r\n0\r\n0\r\n-6\r\n10,5\r\n7\r\n"
	own := placed(t, 32633)
	check(t, own.SetNoData(2))
	tif, png := printed(t, "tif", own), printed(t, "png", own)
	for want, files := range map[string][]string{
		"100 32633 metre 2": {"a.tif", tif, "a.tfw", world, "a.prj", "EPSG:2263"},
		"1 2263 foot 1":     {"a.tif", tif, "A.TIF.AUX.XML", aux},
		"7.5 2263 foot 2":   {"a.png", png, "a.png.aux.xml", aux, "a.PGW", world},
		"1 2263 foot 2":     {"a.png", png, "a.png.aux.xml", aux, "a.prj", "EPSG:4326"},
		"7.5 4326 degree 2": {"a.png", png, "a.Wld", world, "a.Prj", "EPSG:4326"},
		"7.5 2263 foot 1":   {"a.pgm", "P2 1 1 15 0 ", "a.pgm.aux.xml", aux, "a.wld", world},
	} {
		m := load(t, save(t, files...))
		noData, _ := m.NoData()
		equal(t, fmt.Sprint(m.World.Transform()[0], m.World.EPSG(), " ", m.World.Unit(), " ", noData.Text), want)
	}
}

func TestSystemsSurvive(t *testing.T) {
	for name, want := range map[string]string{"keys.tif": "32633", "bng.asc": "27700", "albers.tif": "0"} {
		m := load(t, sample(name))
		for _, copy := range []string{"a.tif", "a.asc", "a.png", "a.pgm"} {
			path, _ := fileOf(t, copy, m)
			w := load(t, path).World
			equal(t, fmt.Sprint(name, copy, w.EPSG(), w.Unit(), w.Transform()), fmt.Sprint(name, copy, want, "metre", m.World.Transform()))
			equal(t, w.WKT() == m.World.WKT() || want != "0", true)
		}
	}
	wkt := load(t, sample("albers.tif")).World.WKT()
	for _, part := range []string{`"North_American_Datum_1983"`, `"Albers_Conic_Equal_Area"`, `"longitude_of_center",-95]`, `"standard_parallel_2",44]`} {
		if !strings.Contains(wkt, part) {
			t.Errorf("%s lacks %s", wkt, part)
		}
	}
}

// GDAL takes an ASCII grid for int32 unless a number has a point, and for float32
// unless the no-data value is beyond that.
func TestGreatValuesInAnASCIIGrid(t *testing.T) {
	for want, m := range map[string]*mapfile.Map{
		"\n3000000000.0 1.0\n":                   load(t, sample("big.tif")),
		"-1.7976931348623157e+308\n3000000001\n": rowOf[uint32](t, 3000000001),
		"cellsize 1\n2147483647\n":               rowOf[uint32](t, 1<<31-1),
	} {
		text := printed(t, "asc", m)
		if !strings.HasSuffix(text, want) {
			t.Errorf("got %q, want it to end in %q", text, want)
		}
		equal(t, draw(parse(t, text)), draw(m))
	}
}

func TestNoDataPrintedToFewDigits(t *testing.T) {
	m := rowOf[float32](t, -3.4028235e38, -3.40282e38, -3e38)
	check(t, m.SetNoData(float64(float32(-3.40282e38))))
	equal(t, draw(parse(t, printed(t, "tif", m))), "? ? -3e+38")
}

func FuzzMaskAndMap(f *testing.F) {
	read := func(name string) []byte {
		data, err := os.ReadFile(sample(name))
		check(f, err)
		return data
	}
	for _, name := range strings.Fields("beside.png masked.jpg internal_mask.tif alpha_float.tif alpha16.tif albers.tif imagej.tif jpeg_ycbcr.tif jpeg_rgb.tif") {
		f.Add(read(name), []byte(nil), read("pam_nodata.tif.aux.xml"), uint8(0))
	}
	f.Add(read("beside.png"), read("beside.png.msk"), []byte(nil), uint8(1))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data, mask, aux []byte, choice uint8) {
		for name, content := range map[string][]byte{"a": data, "a.msk": mask, "a.aux.xml": aux} {
			if os.Remove(filepath.Join(dir, name)); len(content) > 0 {
				check(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
			}
		}
		m, err := mapfile.ReadFile(filepath.Join(dir, "a"), mapfile.Options{MaxMemory: 4 << 20, Workers: 1, Band: int(choice & 7), Page: int(choice >> 6)})
		if err != nil {
			wantError(t, err, "")
			return
		}
		var copied strings.Builder
		if m.Width*m.Height < 1000 && m.Kind == mapfile.Numbers && !m.IsText() && mapfile.Write(&copied, "npy", m, mapfile.Options{}) == nil {
			equal(t, fmt.Sprint(parse(t, copied.String()).Samples()), fmt.Sprint(m.Samples()))
		}
	})
}
