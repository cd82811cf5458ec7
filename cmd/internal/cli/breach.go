package cli

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/mapfile"
)

type breachFlags struct {
	commonFlags
	doorFlags
	from, to            []string
	together, heuristic bool
}

func breachCommand(s *session) *cobra.Command {
	f := new(breachFlags)
	cmd := &cobra.Command{
		Use:   "breach MAP",
		Short: "Find the cheapest doors to open so that places are joined",
		Long: `Find the cheapest set of cells to open so that every place is joined to the
outside, to other places (--to), or to all the others (--together). Open ground
is free, and each door is paid once. With --conn 8, cells that touch at a corner
are joined.

The answer is exact for up to 8 separate groups of places. With more, the report
gives a cost that no answer can go below. If there is no way, it names the places
that are cut off, and the exit status is 1.

` + placeHelp + "\n\n" + selectorHelp,
		Example: `  gridflood breach examples/vault.txt --from '$' --door + --door %:3 --show
  gridflood breach examples/vault.txt --from '$' --door + --door %:3 --door '#:2' --together
  gridflood gen terrain --size 300x200 -o costs.npy
  gridflood breach costs.npy --cost-map costs.npy --together \
    --from 20,20 --from 280,40 --from 150,180 --picture corridors.png`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.breach(args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.from, "from", nil, "join every cell of `PLACE`")
	flags.StringArrayVar(&f.to, "to", nil, "join each to any cell of `PLACE` (default border)")
	flags.BoolVar(&f.together, "together", false, "join the places to each other")
	f.doorFlags.add(cmd)
	flags.BoolVar(&f.heuristic, "heuristic", false, "skip the exact search")
	f.commonFlags.add(cmd, "the doors to open, as 1s or as .geojson outlines,")
	before(cmd, func() error {
		if len(f.from) == 0 {
			return errors.New("--from is missing: it names the places to join")
		}
		if f.together && len(f.to) > 0 {
			return errors.New("--to and --together cannot be used together")
		}
		return checkOutput(f.output)
	})
	return cmd
}

func (s *session) breach(path string, f *breachFlags) error {
	defer limitGarbage(f.maxMemory())()
	b, err := s.readBuilding(path, &f.commonFlags, &f.doorFlags)
	if err != nil {
		return err
	}
	p := &breachAnswer{building: b, f: f}
	if p.world, err = f.worldOf(&b.m.Header); err != nil {
		return err
	}
	memory, err := b.allowance(&f.commonFlags)
	if err != nil {
		return fmt.Errorf("%s: %w", b.m.Name, err)
	}
	const bytesPerPlace = listedBytes + 8
	reader := places{s: s, m: b.m, world: p.world, open: b.usable, whyClosed: b.whyClosed, memory: memory, cellBytes: bytesPerPlace}
	from, err := reader.readAll("--from", f.from)
	if err != nil {
		return err
	}
	p.from = allCells(from)
	if p.to, err = breachTargets(reader, f.to); err != nil {
		return err
	}

	o := breach.Options{Conn: f.conn, To: p.to, Together: f.together, Heuristic: f.heuristic, Workers: f.read.Workers}
	o.MaxMemory = max(f.maxMemory()-int64(memory.used), 1) // for the exact search
	report := s.startProgress("searching", "")
	o.Progress = func(done float64) { report(int64(1000*done), 1000) }
	if p.Plan, err = b.plan(s.ctx, p.from, o); err != nil {
		return fmt.Errorf("%s: %w", b.m.Name, err)
	}
	s.endProgress()
	if !p.Found && len(f.doors) == 0 {
		s.hintf("walls stay shut unless --door names them, as in --door %s", anyWall(b.m))
	}
	if p.Found && !p.Optimal && !f.heuristic && p.Groups <= f.mostExactGroups() {
		s.hintf("the exact search ran out of memory; a larger --max-memory or a --window may let it finish")
	}
	if err := s.reportBreach(p); err != nil || p.Found {
		return err
	}
	return errNo
}

// mostExactGroups is what package breach promises. With --together, one group is the target.
func (f *breachFlags) mostExactGroups() int {
	if f.together {
		return 9
	}
	return 8
}

// breachTargets returns nil for the border alone, which may be all wall.
func breachTargets(reader places, texts []string) ([]image.Point, error) {
	others := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "border" })
	if len(others) == 0 {
		return nil, nil
	}
	targets, err := reader.read("--to", others)
	if err != nil || len(others) == len(texts) {
		return allCells(targets), err
	}
	border, err := reader.readOptional("--to", []string{"border"})
	return allCells(append(targets, border...)), err
}

// anyWall returns the selector of the walls that a map has by default.
func anyWall(m *mapfile.Map) string {
	switch m.Kind {
	case mapfile.Characters, mapfile.Words:
		return "'#'"
	case mapfile.Occupancy:
		return "occupied"
	}
	return "0"
}
