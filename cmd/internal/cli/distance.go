package cli

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

type distanceFlags struct {
	commonFlags
	moving  movingFlags
	from    []string
	max     *float64
	nearest string
}

func distanceCommand(s *session) *cobra.Command {
	f := new(distanceFlags)
	cmd := &cobra.Command{
		Use:   "distance MAP",
		Short: "Measure how far every cell is from the nearest source",
		Long: `Measure how far every cell is from the nearest source, round walls and over
costly ground. -o writes the distances, with no-data where none was reached.

--nearest numbers the sources from 1: in the order of the flags, and within a
selector one number for each connected patch. The lowest wins a tie.

` + movingHelp + "\n\n" + placeHelp + "\n\n" + selectorHelp,
		Example: `  gridflood distance examples/yard.txt --from v --show
  gridflood gen terrain --size 800x600 -o terrain.png
  gridflood distance terrain.png --cost values --from 400,300 --conn 8 -o field.tif`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.distance(args[0], f) },
	}
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "start from `PLACE`")
	funcFlag(cmd.Flags(), "max", "N", "leave the cells farther than N unreached, and stop there", func(text string) error {
		limit, err := parseAmount(text)
		f.max = &limit
		return err
	})
	fileFlag(cmd.Flags(), &f.nearest, "nearest", "", "write the number of each cell's nearest source to `FILE`, with 0 for none")
	f.moving.add(cmd)
	f.commonFlags.add(cmd, "the distances")
	before(cmd, func() error {
		if len(f.from) == 0 {
			return errors.New("--from is missing: say where to start, as X,Y, border or a selector")
		}
		if sameOutput(f.nearest, f.output) {
			return errors.New("-o and --nearest name the same file")
		}
		if err := f.keepApart(cmd, "--nearest", f.nearest); err != nil {
			return err
		}
		if err := checkRasterOutput(f.output); err != nil {
			return err
		}
		return checkRasterOutput(f.nearest)
	})
	return cmd
}

// countsSteps reports whether every step costs 1, so that distances are whole.
func (f *distanceFlags) countsSteps() bool {
	return !f.moving.hasCosts() && !f.world && (f.conn == grid.Four || f.moving.options.Diagonal == 1)
}

// The memory of a field of costs, for each cell and for each source.
const fieldBytes, sourceBytes = 9.5, 12

// bytesPerCell is the memory of the search, with its result.
func (f *distanceFlags) bytesPerCell() float64 {
	bytes := fieldBytes
	if f.countsSteps() {
		bytes = 6.5
	}
	if f.nearest != "" {
		bytes += 5
	}
	return bytes
}

// distanceJob is a distance command whose inputs have been read.
type distanceJob struct {
	*terrain
	f    *distanceFlags
	from []image.Point
}

func (s *session) distance(path string, f *distanceFlags) error {
	defer limitGarbage(f.maxMemory())()
	t, err := s.readTerrain(path, &f.commonFlags, &f.moving, f.bytesPerCell())
	if err != nil {
		return err
	}
	sources, err := t.places().needing(sourceBytes).read("--from", f.from)
	if err != nil {
		return err
	}
	j := &distanceJob{terrain: t, f: f, from: allCells(sources)}
	if t.options.Max = f.max; f.max != nil && t.world != nil {
		// Three steps of 0.05 add up to a little more than 0.15.
		t.options.Max = new(*f.max * (1 + 1e-12))
	}
	if f.nearest != "" {
		t.options.Nearest = true
		if t.options.Groups, err = numberSources(sources, &t.options); err != nil {
			return err
		}
	}

	if f.countsSteps() {
		field, err := new(travel.Searcher).Steps(s.ctx, t.open, j.from, t.options)
		if err != nil {
			return fmt.Errorf("%s: %w", t.m.Name, err)
		}
		return answerDistance(s, j, field, -1)
	}
	field, err := s.weighField(t, j.from)
	if err != nil {
		return fmt.Errorf("%s: %w", t.m.Name, err)
	}
	return answerDistance(s, j, field, math.Inf(1))
}

func (s *session) weighField(t *terrain, from []image.Point) (*travel.Field[float64], error) {
	searcher := new(travel.Searcher)
	if !t.flags.hasCosts() {
		return searcher.Lengths(s.ctx, t.open, from, t.options)
	}
	switch costs := t.costSamples().(type) {
	case *grid.Grid[uint8]:
		return travel.SearchCosts(s.ctx, searcher, costs, from, t.options)
	case *grid.Grid[uint16]:
		return travel.SearchCosts(s.ctx, searcher, costs, from, t.options)
	case *grid.Grid[int16]:
		return travel.SearchCosts(s.ctx, searcher, costs, from, t.options)
	case *grid.Grid[int32]:
		return travel.SearchCosts(s.ctx, searcher, costs, from, t.options)
	case *grid.Grid[float32]:
		return travel.SearchCosts(s.ctx, searcher, costs, from, t.options)
	case *grid.Grid[float64]:
		return searcher.Costs(s.ctx, costs, from, t.options)
	}
	return searcher.Costs(s.ctx, t.costs(), from, t.options)
}

// numberSources returns a number for each cell of the places: one for a
// position, and one for each patch of a selector or of the border.
func numberSources(list []place, o *travel.Options) ([]int32, error) {
	var numbers []int32
	var patches *grid.Grid[uint32]
	used := 0
	for _, p := range list {
		if p.mask == nil {
			used++
			numbers = append(numbers, int32(used))
			continue
		}
		set, err := region.Find(p.mask, region.Options{Conn: o.Conn, Workers: o.Workers})
		if err != nil {
			return nil, err
		}
		if patches == nil {
			patches = grid.New[uint32](p.mask.Width(), p.mask.Height())
		}
		if err := set.Paint(patches); err != nil {
			return nil, err
		}
		for _, cell := range p.cells {
			numbers = append(numbers, int32(used)+int32(patches.At(cell.X, cell.Y)))
		}
		used += set.Len()
	}
	return numbers, nil
}
