package cli

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile"
)

type convertFlags struct {
	readFlags
	drawFlags
	of selectFlags
	to string
}

func convertCommand(s *session) *cobra.Command {
	f := new(convertFlags)
	cmd := &cobra.Command{
		Use:   "convert MAP OUT",
		Short: "Write a map, a part of it or a mask of it in another format",
		Long: `Write a map in the format that the extension of OUT names: .tif, .png, .pgm,
.pbm, .ppm, .npy, .asc, .csv, .tsv, .json, .map or .txt, and then .gz or .zst if
you like. With - for OUT it is printed. Values, no-data and the place in the world
are kept, and a value that the format cannot hold is an error.

With --of or --wall it writes a mask: 1 for a selected cell (white in a picture),
and 0 for any other.

` + selectorHelp,
		Example: `  gridflood convert examples/yard.txt yard.csv
  gridflood convert examples/yard.txt fences.png --of '#'
  gridflood convert examples/yard.txt - --window 0,0,5,4`,
		Args: arguments("MAP", "OUT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.convert(args[0], args[1], f, cmd.Flags().Changed("of") || cmd.Flags().Changed("wall"))
		},
	}
	f.of.add(cmd, "of", "write a mask of the cells `SEL`")
	cmd.Flags().StringVar(&f.to, "to", "", "with - for OUT, print in this `FORMAT` (default text)")
	f.drawFlags.add(cmd)
	f.readFlags.add(cmd)
	acceptUnused(cmd)
	return cmd
}

func (s *session) convert(path, out string, f *convertFlags, asMask bool) error {
	prints := out == "-"
	if prints && f.show {
		return errors.New("--show would mix a drawing into the printed map; --picture draws to a file")
	}
	if !prints {
		if f.to != "" {
			return errors.New("--to goes with - for OUT; the format of a file is told by its extension")
		}
		if err := mapfile.CheckOutput(out); err != nil {
			return err
		}
		if err := checkFolderOf(out); err != nil {
			return err
		}
	}
	r, err := s.openWithProgress(path, &f.readFlags, "converting")
	if err != nil {
		return err
	}
	defer r.Close()
	if err := s.drawAhead(r, &f.readFlags, &f.of, &f.drawFlags); err != nil {
		return err
	}
	switch o := s.fileOptions(&f.readFlags); {
	case asMask:
		return s.convertToMask(r, out, f)
	case prints:
		return mapfile.Write(s.out, f.to, r, o)
	default:
		return mapfile.WriteFile(out, r, o)
	}
}

var pictureName = lazy.Regexp(`(?i)(^|\.)(png|p[bgpn]m)(\.gz|\.zstd?)?$`)

func (s *session) convertToMask(r *mapfile.Reader, out string, f *convertFlags) error {
	chosen, err := f.of.parse(r, nil)
	if err != nil {
		return err
	}
	isPicture := pictureName().MatchString(filepath.Base(out)) || pictureName().MatchString(f.to)
	h, o := mapfile.HeaderOf[uint8](r.Width, r.Height, r.World), s.fileOptions(&f.readFlags)
	var w *mapfile.Writer
	if out == "-" {
		w, err = mapfile.NewWriter(s.out, f.to, h, nil, o)
	} else {
		w, err = mapfile.Create(out, h, nil, o)
	}
	if err != nil {
		return err
	}
	defer w.Abort()
	const bandCells = 1 << 17
	var band *mapfile.Map
	var mask *grid.Mask
	var cells grid.Grid[uint8]
	for {
		if band, err = r.ReadBand(band, max(1, bandCells/max(1, r.Width))); err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if mask, err = chosen.mask(mask, band); err != nil {
			return err
		}
		if err := mask.Paint(reshaped(&cells, band)); err != nil {
			return err
		}
		for i := 0; isPicture && i < len(cells.Cells); i++ {
			cells.Cells[i] *= 255
		}
		rows, err := mapfile.FromGrid(&cells, nil)
		if err == nil {
			err = w.Write(rows)
		}
		if err != nil {
			return err
		}
	}
	s.hintAtExtremes(chosen, &r.Header)
	return w.Commit()
}
