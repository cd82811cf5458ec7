package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register(harness.Job{Name: "stream", Order: 650, Title: "Maps larger than memory", Run: runStream,
		About: "The whole `gridflood regions` process, on all cores and with no `--max-memory`, at a tenth of the height (the mean of ten runs) and at all of it (one run), each the best of three rounds. The blobs come as a PBM through a pipe, fed from memory on the same cores, for `--summary`. The land cover is a tiled Deflate GeoTIFF, for `--by-value -o labels.tif`. Counts, areas and every label must equal those of `region.Find` on the whole map in memory."})
}

func runStream(r *harness.Run) {
	table := r.Table("", "Map", "Size", "Regions", "Time", "Million cells a second", "Peak memory")
	for _, job := range []struct {
		name    string
		side    int
		measure func(r *harness.Run, width, height, runs int) streamed
		most    int64
	}{
		{"blobs", r.Scale(100_000), streamBlobs, 128e6},
		{"land cover", r.Scale(36_000), streamLandCover, 512e6},
	} {
		if !r.Wants(job.name) {
			continue
		}
		var runs [2]streamed
		for i, height := range []int{job.side / 10, job.side} {
			runs[i] = job.measure(r, job.side, height, job.side/height)
			table.Row(job.name, fmt.Sprintf("%d×%d", job.side, height), runs[i].regions, runs[i].Time,
				fmt.Sprintf("%.0f", millionsPerSecond(job.side, height, runs[i].Time)), harness.Bytes(runs[i].Peak))
		}
		short, tall := runs[0], runs[1]
		what := "Streaming " + job.name
		if tall.inMemory > 0 {
			rate, goal := millionsPerSecond(job.side, job.side, tall.Time), min(2000, millionsPerSecond(job.side, job.side, tall.inMemory))
			r.Target(what+", million cells a second", fmt.Sprintf("at least %.0f", goal), fmt.Sprintf("%.0f", rate), rate >= goal)
		}
		r.Target(what+", memory", "at most "+harness.Bytes(job.most), harness.Bytes(tall.Peak), tall.Peak <= job.most)
		slower, larger := harness.Ratio(tall.Time, short.Time), float64(tall.Peak)/float64(short.Peak)
		r.Target(what+", time at ten times the height", "at most 11×", harness.Times(slower), slower <= 11)
		r.Target(what+", memory at ten times the height", "the same, within 10%", harness.Times(larger), larger <= 1.1)
	}
}

type streamed struct {
	harness.Process
	regions  int
	inMemory time.Duration // to count the regions of the mask, if that was timed
}

// meanOf gives the mean time of so many runs of c, in the best of three rounds, and
// the greatest peak. The best of several short runs would escape noise that one
// long run cannot, so a round is as long at either height.
func meanOf(r *harness.Run, runs int, c harness.Command) (best harness.Process) {
	for round := range 3 {
		var mean time.Duration
		for range runs {
			p := r.Exec(c)
			mean, best.Peak, best.Stdout = mean+p.Time/time.Duration(runs), max(best.Peak, p.Peak), p.Stdout
		}
		if round == 0 || mean < best.Time {
			best.Time = mean
		}
	}
	return best
}

func millionsPerSecond(width, height int, d time.Duration) float64 {
	return float64(width) * float64(height) / 1e6 / d.Seconds()
}

// writeInBands writes a generated map to a file, and shows each band to see.
func writeInBands(r *harness.Run, name string, kind gen.Kind, width, height int, see func(top int, band *grid.Grid[uint8])) string {
	source, err := kind.Bands(gen.Options{Width: width, Height: height, Seed: 1})
	r.Check(err)
	world, err := mapfile.NewWorld([6]float64{500_000, 10, 0, 5_000_000, 0, -10}, "metre", 32632)
	r.Check(err)
	path := r.Path(name)
	w, err := mapfile.Create(path, mapfile.HeaderOf[uint8](width, height, world), &mapfile.Range{Greatest: float64(kind.Max)}, mapfile.Options{})
	r.Check(err)
	defer w.Abort()
	const rows = 256
	bands, errs := make([]*grid.Grid[uint8], parallel.Workers(0)), make([]error, parallel.Workers(0))
	for top := 0; top < height; top += rows * len(bands) {
		count := min(len(bands), (height-top+rows-1)/rows)
		parallel.For(count, count, func(_, i int) {
			bands[i] = grid.New[uint8](width, min(rows, height-top-i*rows))
			errs[i] = source.Fill(bands[i], top+i*rows)
		})
		for i, band := range bands[:count] {
			r.Check(errs[i])
			see(top+i*rows, band)
			m, err := mapfile.FromGrid(band, nil)
			r.Check(err)
			r.Check(w.Write(m))
		}
	}
	r.Check(w.Commit())
	return path
}

func checkTotals(r *harness.Run, report []byte, count int, area int64) {
	var got struct {
		Count int
		Area  int64
	}
	r.Check(json.Unmarshal(report, &got))
	if got.Count != count || got.Area != area {
		r.Failf("streamed: %d regions of %d cells; in memory: %d of %d", got.Count, got.Area, count, area)
	}
}

func streamBlobs(r *harness.Run, width, height, runs int) (run streamed) {
	mask := grid.NewMask(width, height)
	path := writeInBands(r, "blobs.pbm", gen.Blobs, width, height, func(top int, band *grid.Grid[uint8]) {
		for y, rows := 0, grid.NonZero(band); y < band.Height; y++ {
			copy(mask.Row(top+y), rows.Row(y))
		}
	})
	run.inMemory = r.Time(func() error {
		set, err := region.Find(mask, region.Options{})
		if err == nil {
			run.regions = set.Len()
		}
		return err
	})
	pbm, err := os.ReadFile(path) // so that no disk is timed
	r.Check(err)
	run.Process = meanOf(r, runs, harness.Command{Path: r.Gridflood(), Args: []string{"regions", "-", "--summary", "--json"}, Feed: func(pipe *os.File) error {
		_, err := pipe.Write(pbm)
		return err
	}})
	checkTotals(r, run.Stdout, run.regions, mask.Count())
	return run
}

func streamLandCover(r *harness.Run, width, height, runs int) (run streamed) {
	cover := grid.New[uint8](width, height)
	path := writeInBands(r, "cover.tif", gen.LandCover, width, height, func(top int, band *grid.Grid[uint8]) {
		copy(cover.Cells[top*width:], band.Cells)
	})
	labelsPath := r.Path("labels.tif")
	run.Process = meanOf(r, runs, harness.Command{Path: r.Gridflood(), Args: []string{"regions", path, "--by-value", "--summary", "--json", "-o", labelsPath}})
	set, err := region.FindByValue(cover, nil, region.Options{})
	r.Check(err)
	run.regions = set.Len()
	checkTotals(r, run.Stdout, run.regions, int64(width)*int64(height))

	labels, err := mapfile.Open(labelsPath, mapfile.Options{})
	r.Check(err)
	defer labels.Close()
	var band *mapfile.Map
	row := new(grid.Grid[float64])
	for stretch := range set.Runs() {
		if stretch.X0 == 0 {
			band, err = labels.ReadBand(band, 1)
			r.Check(err)
			row = band.Float64(row)
		}
		for _, label := range row.Cells[stretch.X0:stretch.X1] {
			if label != float64(stretch.Region) {
				r.Failf("the labels of %+v hold %v", stretch, label)
			}
		}
	}
	return run
}
