package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
)

func init() {
	register(harness.Job{Name: "several", Order: 640, Title: "Many small files to one table", Run: runSeveral,
		About: "The whole `gridflood regions FILES --conn 8 --csv` process, beside a Python loop over Pillow, scikit-image's `label` and `regionprops_table` (area, box and centroid) and `csv`. Python's start-up and imports are not timed. The areas must agree, row for row."})
}

func runSeveral(r *harness.Run) {
	const files, side = 500, 256
	table := r.Compare(harness.Comparison{Title: "500 masks of 256×256 to one CSV", Peer: "a Python loop", Target: 5})
	for _, format := range []string{"png", "tif"} {
		var paths []string
		for seed := range files {
			cells, err := gen.Blobs.Make(gen.Options{Width: side, Height: side, Seed: uint64(seed), Grain: 16, Density: 0.3})
			r.Check(err)
			m, err := mapfile.FromGrid(cells, nil)
			r.Check(err)
			paths = append(paths, r.Path("mask."+format))
			r.Check(mapfile.WriteFile(paths[seed], m, mapfile.Options{}))
		}
		list := r.WriteFile("files.txt", []byte(strings.Join(paths, "\n")))
		for range r.Threads() {
			ours := r.TimeProcess(harness.Command{Path: r.Gridflood(), Args: append([]string{"regions", "--conn", "8", "--csv"}, paths...)})
			peer := r.Python("several.py", "table_of_files", harness.Args{"list": list, "table": r.Path("table.csv")})
			rows, err := csv.NewReader(bytes.NewReader(ours.Stdout)).ReadAll()
			r.Check(err)
			areas := grid.New[uint32](len(rows)-1, 1)
			for i, row := range rows[1:] {
				_, err := fmt.Sscan(row[slices.Index(rows[0], "area")], &areas.Cells[i])
				r.Check(err)
			}
			harness.Same(r, format, areas, harness.Answer[uint32](r, peer))
			table.Add(format, ours.Time, peer.Time)
		}
	}
}
