package main

import (
	"fmt"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/internal/gen"
)

func init() {
	const tiled = "The mask repeats a tile of blobs that cover a fifth of it. Lines along the tile's edges make one more region, which spans the whole. Seams cut the tiles anywhere, and the count must be that which follows from SciPy's for one tile. " +
		"A chunk is a window of tiles that its worker holds, so nothing is read from a store, but every chunk is labelled. The cluster is on loopback, with a worker process for each core, and its start is off the clock."
	packages := []string{"dask", "dask-image"}
	register(harness.Job{Name: "dask", Order: 730, Title: "Labels on Dask", Packages: packages, Run: runDask,
		About: "`gridflood.label` and dask-image's `label` on a mask in 64 chunks, with 4 neighbours, on Dask's threads and all cores. The time includes building the graph and gathering the labels into one array. Both must find the same regions."})
	register(harness.Job{Name: "dask-tasks", Order: 731, Title: "Dask's tasks and its scheduler", Packages: packages, Run: runDaskTasks, About: tiled})
	register(harness.Job{Name: "dask-count", Order: 732, Title: "Counting 10¹¹ cells on Dask", Packages: packages, Run: runDaskCount, About: tiled})
}

func runDask(r *harness.Run) {
	defer installGridflood(r)()
	side := r.Scale(8192)
	table := r.Compare(harness.Comparison{Title: sized("label on Dask", side), Peer: "dask-image", Target: 20})
	for _, m := range []maskRecipe{{"noise, grain 4", gen.Noise, 4}, {"blobs, grain 24", gen.Blobs, 24}} {
		if !r.Wants(m.name) {
			continue
		}
		args := harness.Args{"mask": harness.Save(r, m.make(r, side)), "chunk": (side + 7) / 8}
		ours, peer := r.Python("chunked.py", "ours", args), r.Python("chunked.py", "dask_image", args)
		harness.SameRegions(r, m.name, harness.Answer[uint32](r, ours), harness.Answer[uint32](r, peer))
		table.Add(m.name, ours.Time, peer.Time)
	}
}

// clusterRun is one labelling of a map of tiles, each of 1000×1000 cells.
type clusterRun struct {
	time            time.Duration
	regions, chunks int64
	// worker is the most resident memory of any, and scheduler how far that of its process grew.
	worker, scheduler int64
}

// onCluster computes what is wanted: the "count" alone, or the "labels" and their greatest.
func onCluster(r *harness.Run, want string, down, across, chunk int) clusterRun {
	p := r.Python("chunked.py", "on_cluster", harness.Args{"want": want, "tiles": fmt.Sprintf("%dx%d", down, across), "chunk": chunk})
	figures := harness.Answer[float64](r, p).Cells
	return clusterRun{p.Time, int64(figures[0]), int64(figures[1]), int64(figures[2]), int64(figures[3])}
}

func runDaskTasks(r *harness.Run) {
	defer installGridflood(r)()
	if r.Wants("tasks") {
		table := r.Table("The median task of `label`, on one worker", "Chunk", "Summarize", "Its summary", "Merge 4", "Their summary", "Resolve 4", "Their outcomes", "Paint")
		for _, c := range []struct {
			name, tiles string
			side        int
		}{{"8192²", "32x32", 8192}, {"256³", "10x10x10", 256}} {
			figures := harness.Answer[float64](r, r.Python("chunked.py", "tasks", harness.Args{"tiles": c.tiles, "chunk": c.side}))
			row := []any{c.name}
			for kind := range figures.Height {
				row = append(row, time.Duration(figures.At(0, kind)*float64(time.Second)), harness.Bytes(int64(figures.At(1, kind))))
			}
			table.Row(row[:len(row)-1]...)
		}
	}
	if r.Wants("scheduler") {
		table := r.Table("Ten times the chunks, each of 1024²", "Computed", "Chunks", "Time", "Time for a chunk", "Scheduler's memory", "For a chunk")
		down := max(r.Scale(20), 1)
		for _, want := range []string{"count", "labels"} {
			for _, across := range []int{20, 204} {
				run := onCluster(r, want, down, across, 1024)
				table.Row(want, run.chunks, run.time, run.time/time.Duration(run.chunks), harness.Bytes(run.scheduler), harness.Bytes(run.scheduler/run.chunks))
			}
		}
		r.Note("The scheduler shares its process with the client, so its memory, which is how far that process grew, includes the client's graph.")
	}
}

func runDaskCount(r *harness.Run) {
	defer installGridflood(r)()
	const most = 1e9
	tiles := max(r.Scale(317), 1)
	run, size := onCluster(r, "count", tiles, tiles, 8192), fmt.Sprintf("%d×%[1]d", 1000*tiles)
	r.Table("", "Size", "Chunks", "Regions", "Time", "Million cells a second", "Peak memory of a worker").
		Row(size, run.chunks, run.regions, run.time, fmt.Sprintf("%.0f", float64(tiles*tiles)/run.time.Seconds()), harness.Bytes(run.worker))
	r.Target("Counting "+size+" on Dask, a worker's memory", "under "+harness.Bytes(most), harness.Bytes(run.worker), run.worker < most)
}
