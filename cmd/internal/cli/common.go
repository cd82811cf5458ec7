package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/volume"
)

// selectorHelp ends the help of a command that takes selectors.
const selectorHelp = `SEL picks cells: characters ('#', .ov), words (W,DOOR), numbers (1, 41..43,90,
'>127', '>otsu', '!=0', nodata), looks (dark, light, '#ff0000'), or the states of
a ROS map (free, occupied, unknown).`

// placeHelp goes in the help of a command that takes places.
const placeHelp = `A PLACE is a position X,Y (column and row, from 0, from the top left; X,Y,Z in a
volume), the word border, or a selector such as S, '=2' or '>100'. Place flags can be
repeated. A FILE of places is a CSV of points, GeoJSON, or a raster whose non-zero
cells count.`

// rasterHelp goes in the help of a command that takes a second raster.
const rasterHelp = `A second RASTER can say how it is read, as in stack.tif:page=3,band=2 or
times.npy:nodata=-1.`

// commonFlags are the flags of every command that reads a map.
type commonFlags struct {
	outputFlags
	req *job.Request
	// neighbours is 0 unless --conn is given.
	neighbours int
}

// addChoice adds a flag such as --of or --open, and --wall for its complement.
func (f *commonFlags) addChoice(cmd *cobra.Command, name, usage string) {
	choice := &f.req.Select
	funcFlag(cmd.Flags(), name, "SEL", usage, func(text string) error { choice.Cells = &text; return nil })
	funcFlag(cmd.Flags(), "wall", "SEL", "the opposite of --"+name+": take all cells but `SEL`", func(text string) error { choice.Wall = &text; return nil })
	before(cmd, func() error { return atMostOne(cmd, name, "wall") })
}

// add comes after the command's own flags, which the help then lists first.
// output says what -o writes.
func (f *commonFlags) add(cmd *cobra.Command, output string) {
	flags, in := cmd.Flags(), &f.req.Map
	choiceFlag(cmd, &f.neighbours, "conn", "neighbours of a cell: 4 (the default), or 8 with the diagonals; 6, 18 or 26 read a volume",
		[]string{"4", "8", "6", "18", "26"}, 4, 8, 6, 18, 26)
	flags.BoolVar(&in.Options.Volume, "volume", false, "read a TIFF's pages, a Z,Y,X array or a folder's files as the slices of a volume")
	flags.BoolVar(&f.req.World, "world", false, "give positions and lengths in the map's own units, such as metres")
	flags.BoolVar(&f.req.Geodesic, "geodesic", false, "as --world, on a map in longitude and latitude: lengths are metres on the ellipsoid")
	funcFlag(flags, "cell-size", "W[,H[,D]][UNIT]", "a cell has this size, as 30m, 0.65um or 2,2,5mm; implies --world", func(text string) (err error) {
		in.Options.CellSize, err = job.ParseCellSize(text)
		return err
	})
	f.outputFlags.add(cmd, output)
	funcFlag(flags, "window", "X,Y,W,H", "work on this part of the map, whose top left cell becomes 0,0; in a volume also X,Y,Z,W,H,D", func(text string) (err error) {
		in.Options.Window, in.Options.Slices, err = parseWindow(text)
		return err
	})
	setting := func(name, kind, usage string) {
		funcFlag(flags, name, kind, usage, func(text string) error { return in.Set(name, text) })
	}
	setting("as", "FORMAT", "read the map as `FORMAT`: "+strings.Join(mapfile.Formats(), ", "))
	setting("band", "N", "read this band or channel, from 1")
	setting("layer", "NAME", "read this layer of a Tiled map; info lists them")
	setting("page", "N", "read this page of a TIFF or slice of a NIfTI, from 1; regions also takes all")
	setting("time", "N", "read the volume of this time in a hyperstack or a NIfTI, from 1")
	setting("nodata", "VALUE", "the cells of the map that hold `VALUE` have no data")
	setting("separator", "WHAT", "`WHAT` parts the cells: none, space, tab, comma, semicolon, or a character")
	setting("decimal", "MARK", "the decimal `MARK`, point or comma")
	setting("encoding", "NAME", "the `NAME` of its encoding, such as windows-1251")
	setting("skip-rows", "N", "the number of lines above the map")
	setting("skip-footer", "N", "the number of lines below the map, blank ones aside")
	setting("skip-columns", "N", "the number of columns to the left of the map")
	limitFlags(flags, &f.req.Limits)
}

// setConn passes --conn on. The neighbours of a volume ask for one.
func (f *commonFlags) setConn() {
	if conn, ok := map[int]grid.Conn{4: grid.Four, 8: grid.Eight}[f.neighbours]; ok {
		f.req.Conn, f.req.HasFlatConn = conn, true
	}
	if conn, ok := map[int]volume.Conn{6: volume.Six, 18: volume.Eighteen, 26: volume.TwentySix}[f.neighbours]; ok {
		f.req.VolumeConn, f.req.Map.Options.Volume = conn, true
	}
}

func limitFlags(flags *pflag.FlagSet, limits *job.Limits) {
	wholeFlag(flags, &limits.Workers, "workers", 0, "use at most so many cores (default all)")
	funcFlag(flags, "max-memory", "SIZE", "use at most so much memory, as 32MB or 2GiB (default half of the machine's)", func(text string) (err error) {
		limits.MaxMemory, err = parseBytes(text)
		return err
	})
}

// onMap returns the RunE of a command whose first argument is a map. It completes
// the request, and prepares the process for ask.
func (s *session) onMap(f *commonFlags, ask func() error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := f.check(); err != nil {
			return err
		}
		req := f.req
		req.Map.Name, req.Draws = args[0], f.draws()
		f.setConn()
		req.World = req.World || req.Geodesic || req.Map.Options.CellSize != nil
		if format, _ := formatOf(f.picture, ""); format == "gif" {
			req.Reserve = render.FilmMemory
		} else if f.picture != "" {
			req.Reserve = render.Memory
		}
		if req.MaxMemory == 0 {
			req.MaxMemory = mapfile.DefaultMaxMemory()
		}
		defer limitGarbage(req.MaxMemory)()
		s.protectFiles(append(f.outputs(), outputsOf("--picture", f.picture)...))
		return ask()
	}
}
