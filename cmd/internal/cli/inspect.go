package cli

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile"
)

// inspectFlags are those of info, show and convert. Each can report on a map,
// draw it and write it, and they differ in which of these they do unasked.
type inspectFlags struct {
	commonFlags
	of selectFlags
	// format is that of a map on standard output.
	format  string
	reports bool
}

// add takes the help of --of.
func (f *inspectFlags) add(cmd *cobra.Command, of string) {
	f.of.add(cmd, "of", of)
	f.commonFlags.add(cmd, "the map, or the mask of --of,")
	// These are taken so that a script can give the same flags to every command.
	for _, name := range []string{"conn", "world"} {
		cmd.Flags().Lookup(name).Usage = "has no effect here"
	}
	before(cmd, func() error {
		f.reports = f.reports || !f.forPeople()
		return checkRasterOutput(f.output)
	})
}

// inspect takes a pass over the map for each thing that is asked of it.
func (s *session) inspect(path string, f *inspectFlags) error {
	defer limitGarbage(f.maxMemory())()
	f.read.Progress = s.readingProgress("reading")
	r, err := s.openMap(path, &f.readFlags)
	if err != nil {
		return err
	}
	defer r.Close()
	if f.draws() {
		if err := f.checkFits(&r.Header, drawingBytes); err != nil {
			return err
		}
	}
	chosen, err := s.choose(&f.of, r, nil)
	if err != nil {
		return err
	}
	masks, writes := !chosen.isDefault, f.output != ""
	if f.draws() && (writes || f.reports) || f.reports && (writes || masks) {
		r.Keep()
	}

	if f.draws() {
		if err := s.drawMap(r, chosen, f); err != nil {
			return err
		}
	}
	var selected int64
	if masks && (writes || f.reports) {
		selected, err = s.maskBands(r, chosen, f)
	} else if writes {
		err = s.writeMap(target{f.output, f.format}, r, &f.readFlags)
	}
	if err != nil {
		return err
	}
	if masks {
		s.hintAtExtremes(chosen, &r.Header)
	}
	if !f.reports {
		return nil
	}
	return s.reportInfo(r, chosen, selected, &f.reportFlags)
}

// drawingBytes is what the masks of a drawn map take for each cell.
const drawingBytes = 0.5

func (s *session) drawMap(r *mapfile.Reader, chosen *selection, f *inspectFlags) error {
	m, err := r.ReadAll()
	if err != nil {
		return err
	}
	s.endProgress()
	scene, err := selectionScene(m, chosen)
	if err != nil {
		return err
	}
	scene.Workers = f.read.Workers
	if f.reports {
		return s.draw(scene, &f.drawFlags)
	}
	return s.drawAlone(scene, &f.drawFlags)
}

var pictureName = lazy.Regexp(`(?i)(^|\.)(png|p[bgpn]m)(\.gz|\.zstd?)?$`)

// maskBands counts the chosen cells, and writes their mask if there is an output.
func (s *session) maskBands(r *mapfile.Reader, chosen *selection, f *inspectFlags) (selected int64, err error) {
	if err := r.Rewind(); err != nil {
		return 0, err
	}
	var w *mapfile.Writer
	if f.output != "" {
		if w, err = s.createMap(target{f.output, f.format}, mapfile.HeaderOf[uint8](r.Width, r.Height, r.World), nil, &f.readFlags); err != nil {
			return 0, err
		}
		defer w.Abort()
	}
	isPicture := pictureName().MatchString(filepath.Base(f.output)) || pictureName().MatchString(f.format)
	const bandCells = 1 << 17
	var band *mapfile.Map
	var mask *grid.Mask
	var cells grid.Grid[uint8]
	for {
		if band, err = r.ReadBand(band, max(1, bandCells/max(1, r.Width))); err == io.EOF {
			break
		} else if err != nil {
			return 0, err
		}
		if mask, err = chosen.mask(mask, band); err != nil {
			return 0, err
		}
		if selected += mask.Count(); w == nil {
			continue
		}
		if err := writeMask(w, mask, reshaped(&cells, band), isPicture); err != nil {
			return 0, err
		}
	}
	if w == nil {
		return selected, nil
	}
	return selected, w.Commit()
}

// writeMask writes 0 and 1, or black and white, by way of cells.
func writeMask(w *mapfile.Writer, mask *grid.Mask, cells *grid.Grid[uint8], isPicture bool) error {
	if err := mask.Paint(cells); err != nil {
		return err
	}
	if isPicture {
		recolour(cells.Cells, 0, 255)
	}
	rows, err := mapfile.FromGrid(cells, nil)
	if err != nil {
		return err
	}
	return w.Write(rows)
}
