package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/bench/internal/harness"
)

func init() {
	register(harness.Job{Name: "limits", Order: 660, Title: "Memory at the least limit, and time at ten times the cells", Run: runLimits,
		About: "Every command and kind of output as a whole process, on all cores, on 10 million cells: a square, one row, or one column. The limit is the least `--max-memory` that the job accepts, to within 5% or 2 MB. The excess is the most by which resident memory passed the limit in any run of that search, the refused ones too. The times are of one run with no limit, and of the best of three on a tenth of the cells."})
}

// A limitCase is a command in which @NAME is one of limitMaps, a name that starts
// with o. is an output, {far} is the last cell and {size} is WxH.
type limitCase struct{ shapes, command string }

var limitMaps = map[string]string{
	"open.pgm":    "open",
	"blobs.png":   "blobs",
	"noise.pbm":   "noise --grain 1",
	"noise.npy":   "noise --grain 1",
	"maze.pgm":    "maze",
	"cover.tif":   "landcover",
	"cover.csv":   "landcover",
	"terrain.npy": "terrain",
	"terrain.tif": "terrain",
}

const square, everyShape = "square", "square row column"

var limitCases = []limitCase{
	{everyShape, "regions @noise.pbm --json"},
	{everyShape, "regions @cover.tif --by-value --measure @terrain.tif --csv -o o.tif"},
	{square, "regions @noise.npy --conn 8 -o o.geojson"},
	{square, "regions @terrain.npy --by-value --largest 50000 -o o.png -o o.npy"},
	{square, "regions @blobs.png --picture o.png --show"},
	{square, "regions @noise.pbm --workers 1000000 --picture o.svg"},
	{everyShape, "fill @noise.npy -o o.png"},
	{square, "fill @blobs.png --picture o.gif"},
	{everyShape, "fill @noise.npy --by-value -o o.tif"},
	{everyShape, "fill @terrain.npy --heights -o o.tif --depth o.npy"},
	{square, "fill @noise.npy --heights --conn 8 --picture o.png"},
	{everyShape, "sieve @cover.tif --min-area 20 -o o.tif"},
	{square, "sieve @noise.npy --min-area 20 -o o.npy"},
	{square, "sieve @terrain.npy --min-area 20 --picture o.png"},
	{everyShape, "distance @open.pgm --from 0,0 -o o.npy"},
	{everyShape, "distance @terrain.npy --cost values --from 0,0 --conn 8 -o o.tif"},
	{square, "distance @noise.npy --open >=0 --from >0 --nearest o.tif --picture o.png"},
	{square, "distance @cover.tif --cost-map @terrain.tif --clearance 2 --from border"},
	{everyShape, "distance @terrain.npy --cell-size 30m --elevation @terrain.npy --from 1,1 --conn 8 -o o.tif"},
	{everyShape, "distance @open.pgm --wrap xy --from 0,0 --nearest o.tif --keep-values"},
	{square, "distance @terrain.npy --cost values --from 0,0 --from {far} --from 900,9 --matrix --json"},
	{everyShape, "path @terrain.npy --cost values --wrap x --from 0,0 --to {far} --corridor o.tif"},
	{everyShape, "path @open.pgm --from 0,0 --to {far} --json"},
	{everyShape, "path @terrain.npy --cost values --from 0,0 --to {far} --csv -o o.geojson"},
	{square, "path @cover.tif --cost 1..3:0 --from 0,0 --to {far} --conn 8 -o o.tif"},
	{square, "path @maze.pgm --from 1,1 --to 901,901 --picture o.svg"},
	{square, "path @terrain.npy --cost values --queries @queries.csv -o o.geojson"},
	{everyShape, "breach @noise.npy --door 0 --from 0,0 --to {far} --json -o o.tif"},
	{square, "breach @terrain.npy --cost-map @terrain.npy --from 9,9 --from 900,20 --from 400,900 --together -o o.geojson --picture o.png"},
	{everyShape, "escape @open.pgm --hazard 0,0 --hazard-pace 2 --from {far} --exit 0,0 -o o.tif"},
	{square, "escape @open.pgm --cell-size 30m --elevation @terrain.npy --wrap x --hazard 15,15 --from 9000,9000 --json"},
	{square, "escape @terrain.npy --cost values --arrival @terrain.tif --from 500,500 --safest --json"},
	{square, "escape @open.pgm --hazard 700,500 --hazard-pace 4 --conn 8 --from border --exit 990,500 -o o.geojson --picture o.gif"},
	{square, "escape @maze.pgm --window 0,0,317,317 --from >0 --exit 1,1 --hazard 315,315 --hazard-pace 9 --show"},
	{everyShape, "info @cover.csv --of 1"},
	{everyShape, "convert @terrain.tif -o o.png -o o.asc -o o.npy.zst"},
	{square, "show @terrain.tif --picture o.png"},
	{everyShape, "gen blobs --size {size} -o o.tif"},
	{square, "gen caves --size {size} -o o.txt"},
}

func runLimits(r *harness.Run) {
	const allowed = 20e6
	side := r.Scale(3162)
	table := r.Table("", "Command", "Shape", "Least limit", "Excess", "Time", "Of a tenth", "Growth")
	worst, steepest := int64(math.MinInt64), 0.0
	inputs := limitInputs{r, map[string]string{}}
	for _, c := range limitCases {
		for shape := range strings.FieldsSeq(c.shapes) {
			if !r.Wants(c.command + " " + shape) {
				continue
			}
			command := inputs.command(c.command, shape, side)
			limit, excess := leastLimit(r, command)
			large, small := answered(r, command), inputs.command(c.command, shape, int(float64(side)/math.Sqrt(10)+1))
			tenth := min(answered(r, small).Time, answered(r, small).Time, answered(r, small).Time)
			growth := harness.Ratio(large.Time, tenth)
			table.Row("`"+strings.ReplaceAll(c.command, "@", "")+"`", shape, harness.Bytes(limit), fmt.Sprintf("%.0f MB", float64(excess)/1e6), large.Time, tenth, harness.Times(growth))
			fmt.Fprintf(os.Stderr, "  %s, %s: %.0f MB past %s, and %s at ten times the cells\n", c.command, shape, float64(excess)/1e6, harness.Bytes(limit), harness.Times(growth))
			worst, steepest = max(worst, excess), max(steepest, growth)
		}
	}
	r.Target("Memory past the limit, worst job", "at most "+harness.Bytes(allowed), harness.Bytes(worst), worst <= allowed)
	r.Target("Time at ten times the cells, worst job", "at most 15×", harness.Times(steepest), steepest <= 15)
}

// limitInputs makes each file when it is first needed.
type limitInputs struct {
	r     *harness.Run
	paths map[string]string
}

func (in limitInputs) path(name string) (path string, isNew bool) {
	if isNew = in.paths[name] == ""; isNew {
		in.paths[name] = in.r.Path(name)
	}
	return in.paths[name], isNew
}

func (in limitInputs) command(text, shape string, side int) harness.Command {
	r, width, height := in.r, side, side
	switch shape {
	case "row":
		width, height = side*side, 1
	case "column":
		width, height = 1, side*side
	}
	size := fmt.Sprintf("%dx%d", width, height)
	args := strings.Fields(strings.NewReplacer("{size}", size, "{far}", fmt.Sprintf("%d,%d", width-1, height-1)).Replace(text))
	for i, arg := range args {
		name, isInput := strings.CutPrefix(arg, "@")
		switch {
		case strings.HasPrefix(arg, "o."):
			args[i], _ = in.path(arg)
		case name == "queries.csv":
			args[i] = r.WriteFile(name, bytes.Repeat([]byte("0,0,900,900\n900,0,0,900\n"), 4))
		case isInput:
			path, isNew := in.path(size + name)
			if args[i] = path; isNew {
				r.Exec(harness.Command{Path: r.Gridflood(), Args: append(strings.Fields("gen "+limitMaps[name]), "--size", size, "-o", path)})
			}
		}
	}
	return harness.Command{Path: r.Gridflood(), Args: args, Status: harness.AnyStatus, Quiet: true}
}

// answered runs a command that may say "no", but must not fail.
func answered(r *harness.Run, c harness.Command) harness.Process {
	p := r.Exec(c)
	if p.Status > 1 {
		r.Failf("%q: %s", c.Args, p.Stderr)
	}
	return p
}

var neededMemory = regexp.MustCompile(`([\d.]+) ([MG])B(?: of memory)?, and the limit`)

// leastLimit raises the limit to what each refusal asks for, and then bisects.
func leastLimit(r *harness.Run, c harness.Command) (accepted, excess int64) {
	args, refused, limit := slices.Clip(c.Args), int64(0), int64(1e6)
	for excess = math.MinInt64; ; {
		c.Args = append(args, "--max-memory", strconv.FormatInt(limit, 10))
		p := r.Exec(c)
		excess = max(excess, p.Peak-limit)
		asked := 0.0
		switch match := neededMemory.FindSubmatch(p.Stderr); {
		case p.Status <= 1:
			accepted = limit
		case !bytes.Contains(p.Stderr, []byte("too large")) || limit > 1e10:
			r.Failf("%q: %s", c.Args, p.Stderr)
		default:
			if refused = limit; match != nil {
				asked, _ = strconv.ParseFloat(string(match[1])+map[byte]string{'M': "e6", 'G': "e9"}[match[2][0]], 64)
			}
		}
		switch {
		case accepted == 0:
			limit = max(int64(asked*1.01), limit*3/2)
		case accepted-refused <= max(accepted/20, 2e6):
			return accepted, excess
		default:
			limit = max((refused+accepted)/2, min(int64(asked*1.01), accepted-accepted/20))
		}
	}
}
