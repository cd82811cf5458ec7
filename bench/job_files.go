package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
)

func init() {
	register(harness.Job{Name: "read", Order: 600, Title: "Reading files", Run: runRead,
		About: "From the path of a file in the system's cache to all its cells in new memory. The peers wrote the large files. Pillow's time ends when it has decoded the picture, before any copy to NumPy. Of a colour picture Gridflood makes the brightness too, which the peers are not asked for. All cells are compared."})
	register(harness.Job{Name: "landcover", Order: 610, Title: "Patches of land cover, from file to file", Run: runLandCover,
		About: "The whole process of `gridflood regions FILE --by-value -o labels.tif`, which also reports on the patches. Python reads with tifffile, labels with scikit-image, counts the patches, area and edge of each class, and writes a GeoTIFF at Deflate's quickest level. Its start and its imports are not counted. Unlike Gridflood it finds no boxes or centroids. The label files and the tables of classes are compared."})
}

// readCases gives each peer's files: those that files.py makes, and public ones.
var readCases = []struct {
	peer, function string
	files          []string
}{
	{"tifffile", "read_tiff", []string{
		"classes-deflate-tiles.tif", "classes-lzw.tif", "classes-packbits.tif", "classes-zstd-tiles.tif",
		"heights-plain.tif", "heights-deflate-predictor.tif", "heights-lzw-predictor.tif", "floats-deflate-predictor-tiles.tif",
		"colours-plain.tif", "colours-deflate.tif",
		"geo/nlcd2011.tif", "geo/srtm.tif", "geo/world.byte.tif", "geo/cropland_hyde_2016_bigtiff.tif", "geo/bremen_sea_ice_conc_2022_9_9.tif",
	}},
	{"Pillow", "read_picture", []string{
		"mask.png", "classes.png", "greys.png", "heights.png", "colours.png", "mask.pbm", "greys.pgm", "colours.ppm",
		"greys.bmp", "greys.gif", "greys.jpg", "colours.jpg",
		"images/feyn.tif", "images/rabi.png", "images/horse.png", "images/coins.png", "ros/stata_basement.png",
	}},
	{"numpy.load", "read_array", []string{"classes.npy", "heights.npy", "floats.npy"}},
}

func runRead(r *harness.Run) {
	sources := fileSources(r)
	for _, c := range readCases {
		table := r.Compare(harness.Comparison{Title: "Reading, beside " + c.peer, Peer: c.peer, Target: 1, Worst: 1})
		for _, name := range c.files {
			path, ok := inputFile(r, name, sources)
			if !ok {
				continue
			}
			for range r.Threads() {
				ours := r.Time(func() error {
					_, err := mapfile.ReadFile(path, mapfile.Options{})
					return err
				})
				peer := r.Python("files.py", c.function, harness.Args{"path": path})
				harness.Close(r, name, readSamples(r, path), harness.Answer[float32](r, peer), 0)
				table.Add(name, ours, peer.Time)
			}
		}
	}
}

// fileSources saves the maps from which files.py makes its files.
func fileSources(r *harness.Run) harness.Args {
	return harness.Args{
		"classes": harness.Save(r, r.Map(gen.LandCover, gen.Options{Seed: 1})),
		"terrain": harness.Save(r, r.Map(gen.Terrain, gen.Options{Seed: 1})),
	}
}

// inputFile finds a public file, whose name has a folder, or makes any other.
func inputFile(r *harness.Run, name string, sources harness.Args) (path string, ok bool) {
	if !r.Wants(name) {
		return "", false
	}
	if strings.Contains(name, "/") {
		return r.Public(name)
	}
	sources["name"], sources["path"] = name, r.Path("input"+filepath.Ext(name))
	r.Python("files.py", "make", sources)
	return sources["path"].(string), true
}

// readSamples returns a file's samples, which a float32 must hold.
func readSamples(r *harness.Run, path string) *grid.Grid[float32] {
	m, err := mapfile.ReadFile(path, mapfile.Options{})
	r.Check(err)
	switch samples := m.Samples().(type) {
	case *grid.Grid[uint8]:
		return asFloats(samples)
	case *grid.Grid[uint16]:
		return asFloats(samples)
	case *grid.Grid[uint32]:
		return asFloats(samples)
	case *grid.Grid[float32]:
		return samples
	}
	r.Failf("%s: the benchmark cannot compare samples of %s", path, m.Type())
	return nil
}

func asFloats[T grid.Number](g *grid.Grid[T]) *grid.Grid[float32] {
	floats := grid.New[float32](g.Width, g.Height)
	for i, v := range g.Cells {
		floats.Cells[i] = float32(v)
	}
	return floats
}

func runLandCover(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: "Land cover, from file to file", Peer: "Python", Target: 1, Worst: 1})
	sources := fileSources(r)
	for _, name := range []string{"geo/nlcd2011.tif", "classes-deflate-tiles.tif"} {
		path, ok := inputFile(r, name, sources)
		if !ok {
			continue
		}
		for range r.Threads() {
			ourLabels, peerLabels := r.Path("labels.tif"), r.Path("labels.tif")
			ours := r.TimeProcess(harness.Command{Path: r.Gridflood(), Args: []string{"regions", path, "--by-value", "-o", ourLabels}})
			peer := r.Python("files.py", "land_cover", harness.Args{"path": path, "labels": peerLabels})
			harness.Same(r, name, readSamples(r, ourLabels), readSamples(r, peerLabels))
			report, classes := strings.Join(strings.Fields(string(ours.Stdout)), " "), harness.Answer[uint32](r, peer)
			if want := strings.Trim(fmt.Sprint(classes.Cells), "[]"); !strings.Contains(report, "edge "+want) {
				r.Failf("%s: the report lacks the table %s", name, want)
			}
			table.Add(name, ours.Time, peer.Time)
		}
	}
}
