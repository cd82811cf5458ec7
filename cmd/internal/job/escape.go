package job

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// EscapeRequest asks who gets out before a spreading hazard.
type EscapeRequest struct {
	Request
	Moving
	// From has the people, and may be empty. Exits defaults to the border.
	From, Hazard, Exits Places
	// Pace and Delay are those of escape.Options.
	Pace, Delay float64
	// Arrival gives the hazard's times, in place of Hazard, Pace and Delay.
	Arrival *Input
	Safest  bool
}

// Escapes is the answer to an EscapeRequest.
type Escapes struct {
	*Terrain
	Cells  MarginCounts
	People []image.Point
	Routes []escape.Route
	Saved  int
	// Margins has NaN where a cell is closed or cut off.
	Margins *grid.Grid[float64]
	// Hazard and Exits may be nil. Arrival is nil unless the request draws.
	Hazard, Exits *grid.Mask
	Arrival       *grid.Grid[float64]
}

// MarginCounts says how somebody would fare from each open cell.
type MarginCounts struct {
	Safe    int64 `json:"safe"`
	TooLate int64 `json:"too_late"`
	CutOff  int64 `json:"cut_off"`
}

func (c MarginCounts) String() string {
	return fmt.Sprintf("%s safe, %d too late, %d cut off", words.Counted(c.Safe, "cell"), c.TooLate, c.CutOff)
}

// Escape runs the race.
func Escape(ctx context.Context, host Host, req EscapeRequest) (*Escapes, error) {
	r := newRun(ctx, host, req.Request)
	raceBytes := func(h *mapfile.Header) int64 { return escape.RaceBytes(h.Width, h.Height, len(req.From.Names())) }
	t, err := r.readTerrain(req.Moving, raceBytes)
	if err != nil {
		return nil, err
	}
	o := escape.Options{Pace: req.Pace, Delay: req.Delay}
	if o.Costs, err = t.floatCosts(raceBytes(t.Header)); err != nil {
		return nil, err
	}

	people, err := t.inland(t.places().listed(func(cells int) int64 { return escape.RaceBytes(t.Map.Width, t.Map.Height, cells) }).readAll("--from", req.From))
	if err != nil {
		return nil, err
	}
	if req.Arrival != nil {
		o.Arrival, err = t.readArrival(*req.Arrival, raceBytes(t.Header))
	} else {
		o.Hazard, err = t.readHazard(req.Hazard)
	}
	if err != nil {
		return nil, err
	}
	if o.Exits, o.Border, err = t.readExits(req.Exits); err != nil {
		return nil, err
	}

	res := &Escapes{Terrain: t, People: cellsOf(people), Hazard: o.Hazard, Exits: o.Exits}
	if err := res.race(o, req.Safest); err != nil {
		return nil, t.Explain(err)
	}
	res.count()
	if res.Saved == 0 && slices.ContainsFunc(res.Routes, func(r escape.Route) bool { return math.IsInf(r.Margin, -1) }) {
		t.hintAtZeros()
	}
	return res, nil
}

func (t *Terrain) readHazard(given Places) (*grid.Mask, error) {
	p := t.places()
	p.open = t.Passable // The hazard needs no clearance.
	sources, err := t.inland(p.readOptional("--hazard", given))
	if err != nil {
		return nil, err
	}
	if given.IsEmpty() {
		t.run.warnf("there is no hazard; --hazard or --arrival gives one")
	} else if countOf(sources) == 0 {
		t.run.warnf("--hazard matches no open cell of %s, so there is no hazard", t.Map.Name)
	}
	return t.maskOf(sources), nil
}

func (t *Terrain) readArrival(in Input, engine int64) (*grid.Grid[float64], error) {
	if err := t.run.takeFor(t.Header, cellBytes(t.Header, 8), engine); err != nil {
		return nil, err
	}
	file, err := t.run.readSecond("--arrival", in, t.Header, 0)
	if err != nil {
		return nil, err
	}
	defer t.Memory.Return(cellBytes(t.Header, file.CellBytes()))
	times := file.Float64(nil)
	for i, time := range times.Cells {
		// A word would pass for no-data, and so for ground that never burns.
		if x, y := i%file.Width, i/file.Width; math.IsNaN(time) && HoldsSymbols(&file.Header) && t.Open.At(x, y) && !file.At(x, y).Missing {
			return nil, fmt.Errorf("--arrival: %s: the cell %d,%d holds %s, which is neither a time nor no-data", file.Name, x, y, file.At(x, y))
		}
	}
	if at, found := unmarkedNoData(times, t.Passable); found && in.Options.NoData == "" {
		value := file.At(at.X, at.Y).Text
		t.run.warnf("--arrival: many open cells of %s have the time %s, and so are lost from the start; if it stands for never, say --arrival %s",
			file.Name, value, in.spell("NoData", value))
	}
	return times, nil
}

// unmarkedNoData returns a cell whose time, of 0 or less, so many open cells share
// that it hardly is one. Such a value comes in runs, so only runs are counted.
func unmarkedNoData(times *grid.Grid[float64], open *grid.Mask) (cell image.Point, found bool) {
	const mostValues, leastNegatives = 1024, 2
	leastZeros := max(3, open.Count()/50) // A hazard may well start in many cells.
	counts, previous := map[float64]int64{}, math.NaN()
	for p := range open.Cells() {
		time := times.At(p.X, p.Y)
		if time <= 0 && time == previous && (len(counts) < mostValues || counts[time] > 0) {
			if counts[time]++; time < 0 && counts[time] >= leastNegatives {
				return p, true
			} else if time == 0 && counts[time] >= leastZeros {
				cell, found = p, true
			}
		}
		previous = time
	}
	return cell, found
}

func (t *Terrain) readExits(given Places) (exits *grid.Mask, atBorder bool, err error) {
	if others := given.withoutBorder(); !others.IsEmpty() {
		list, err := t.places().read("--exit", others)
		return t.maskOf(list), slices.Contains(given.Texts, border), err
	}
	gaps, err := t.inland(t.places().readOptional("--exit", Places{Texts: []string{border}}))
	if err == nil && countOf(gaps) == 0 {
		t.run.hintf("the border of %s is closed all round; --exit names other ways out", t.Map.Name)
	}
	return nil, true, err
}

func (res *Escapes) race(o escape.Options, safest bool) (err error) {
	r := res.run
	var stage string
	var report func(done, total int64)
	end := func() {}
	defer func() { end() }()
	o.Moves, o.Progress = res.moves(), func(now string, done, total int) {
		if now != stage {
			end()
			stage = now
			report, end = r.host.Begin(Task{Name: stage})
		}
		report(int64(done), int64(total))
	}
	race, err := escape.NewRace(res.Passable, o)
	if err != nil {
		return err
	}
	if res.Margins, err = race.Margins(r.ctx); err != nil {
		return err
	}
	if len(res.People) > 0 && safest {
		res.Routes, err = race.Safest(r.ctx, res.People)
	} else if len(res.People) > 0 {
		res.Routes, err = race.Quickest(r.ctx, res.People)
	}
	if err == nil && r.Draws {
		res.Arrival, err = race.Arrival(r.ctx)
	}
	return err
}

func (res *Escapes) count() {
	for i, margin := range res.Margins.Cells {
		switch {
		case margin > 0:
			res.Cells.Safe++
		case math.IsInf(margin, -1):
			res.Cells.CutOff++
			res.Margins.Cells[i] = math.NaN() // A file has one kind of no-data.
		case margin <= 0: // and not NaN
			res.Cells.TooLate++
		}
	}
	for _, route := range res.Routes {
		if route.Found {
			res.Saved++
		}
	}
}

// Outcome is how one person fares.
type Outcome struct {
	At    [2]int `json:"at"`
	Found bool   `json:"found"`
	*GotOut
	Reason string   `json:"reason,omitempty"`
	LateBy *float64 `json:"late_by,omitempty"`
}

// GotOut is the part of an [Outcome] that only the saved have.
type GotOut struct {
	Time   float64  `json:"time"`
	Margin *float64 `json:"margin"` // nil if unbounded
}

// Outcome returns that of one of People.
func (res *Escapes) Outcome(person int) Outcome {
	r := res.Routes[person]
	o := Outcome{At: Pair(res.People[person]), Found: r.Found}
	switch {
	case math.IsInf(r.Margin, 1):
		o.GotOut = &GotOut{Time: r.Time}
	case r.Found:
		o.GotOut = &GotOut{r.Time, &r.Margin}
	case math.IsInf(r.Margin, -1):
		o.Reason = "cut off"
	default:
		o.Reason, o.LateBy = "too late", new(math.Abs(r.Margin))
	}
	return o
}

// Summary is the answer in a few words.
func (res *Escapes) Summary() string {
	switch {
	case len(res.People) == 0:
		return res.Cells.String()
	case len(res.People) > 1:
		return fmt.Sprintf("%d of %d people get out", res.Saved, len(res.People))
	case res.Saved == 1:
		return "the person gets out"
	}
	return "the person cannot get out"
}

// Raster offers each cell's best margin.
func (res *Escapes) Raster() (Raster, error) { return gridRaster(&res.Result, res.Margins) }
