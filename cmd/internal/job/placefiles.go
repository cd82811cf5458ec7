package job

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job/features"
	"github.com/gridflood/gridflood/cmd/internal/job/tables"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/mapfile"
)

// A placeFile is the open cells that a file names. Each row, feature or value is one source.
type placeFile struct {
	cells []image.Point
	// ends has, for each source, the number of cells up to its last.
	ends []int
}

// sources gives the cells of each source, of which there may be none.
func (f *placeFile) sources(yield func([]image.Point) bool) {
	for i, start := 0, 0; i < len(f.ends) && yield(f.cells[start:f.ends[i]]); i++ {
		start = f.ends[i]
	}
}

// readFile reads a table of points, GeoJSON or a raster. flag is as "--from-file".
func (p places) readFile(flag string, in Input, mayBeEmpty bool) (place, error) {
	found := place{text: in.Name, file: new(placeFile)}
	data, parse, err := p.readText(in)
	if parse != nil && err == nil {
		err = parse(&found, data)
	} else if err == nil {
		if err = p.readRaster(&found, flag, in); err != nil && data != nil {
			return found, fmt.Errorf("%w; nor is it a list, since %w", err, tables.ErrNoPoints)
		} else if err != nil {
			return found, err
		}
	}
	switch found.count = int64(len(found.file.cells)); {
	case err != nil:
	case found.count > 0:
		err = p.takeListed(found.count)
	case mayBeEmpty:
	case found.passedOver > 0:
		err = fmt.Errorf("all its cells are closed: %w", p.closedError(found.firstClosed))
	default:
		err = errors.New("it names no cell")
	}
	if err != nil {
		return found, fmt.Errorf("%s %s: %w", flag, displayName(in.Name), err)
	}
	if empty := len(found.file.ends) - len(slices.Compact(append([]int{0}, found.file.ends...))) + 1; empty > 0 && found.count > 0 {
		p.run.warnf("%s %s: %d of its %d sources have no open cell on the map; they keep their numbers", flag, in.Name, empty, len(found.file.ends))
	}
	return found, nil
}

// readText returns the text of a file of points or features, and its parser. For a
// raster there is no parser, and text only if it might have been a list.
func (p places) readText(in Input) (data []byte, parse func(*place, []byte) error, err error) {
	ext := strings.ToLower(path.Ext(in.Name))
	if p.IsVolume() && ext == "" && in.Name != "-" { // a folder of slices
		return nil, nil, nil
	}
	if in.hasSettings() || p.isTiled(in) || !slices.Contains([]string{"", ".csv", ".tsv", ".txt", ".xy", ".xyz", ".dat", ".json", ".geojson"}, ext) {
		return nil, nil, nil
	}
	data, err = p.run.readText(in.Name, func(head []byte) bool {
		if holds, _ := tables.HoldsPoints(head); bytes.HasPrefix(bytes.TrimSpace(charset.Decode(head)), []byte("{")) || ext == ".geojson" {
			parse = p.parseFeatures
		} else if (holds || p.IsVolume()) && ext != ".json" || in.Name == "-" {
			parse = p.parsePoints
		}
		return parse != nil
	})
	return data, parse, err
}

// isTiled reports whether a file is known to be a Tiled map before it is opened.
func (p places) isTiled(in Input) bool {
	ext := strings.ToLower(path.Ext(in.Name))
	return ext == ".tmx" || ext == ".tmj" || p.Header.Format == "tiled" && p.run.host.SameFile(p.run.Map.Name, in.Name)
}

func (p places) parsePoints(dst *place, data []byte) error {
	parse := tables.ParsePoints
	if p.IsVolume() {
		parse = tables.ParseVolumePoints
	}
	points, err := parse(data, p.world != nil)
	if err != nil {
		return err
	}
	if _, named := tables.HoldsPoints(data); !named && !p.IsVolume() && p.Header.Width == 2 && p.Header.Height == len(points) {
		return errors.New("it may be points or a raster of the map's size; give it the heading x,y, or say :as=text after its name")
	}
	for _, point := range points {
		var cell image.Point
		at := []float64{point.X, point.Y, point.Z}
		if p.IsVolume() {
			cell, err = p.cellInVolume([3]float64(at))
		} else {
			at = at[:2]
			cell, err = p.cellAt(point.X, point.Y)
		}
		if err != nil {
			return fmt.Errorf("line %d: %s: %w", point.Line, joined(at, words.Exact), err)
		}
		dst.file.cells = append(dst.file.cells, cell)
		dst.file.ends = append(dst.file.ends, len(dst.file.cells))
	}
	return nil
}

func (p places) parseFeatures(dst *place, data []byte) error {
	if p.IsVolume() {
		return errors.New("GeoJSON has no form for a volume; give a table of x, y and z, or a volume of the same size")
	}
	file, err := features.Parse(data)
	if err != nil {
		return err
	}
	if p.world = p.Place(); p.world == nil {
		p.world = new(mapfile.World) // in cells, which need not be whole
	}
	if own := p.world.EPSG(); file.EPSG != 0 && own != 0 && file.EPSG != own {
		p.run.warnf("%s is in EPSG:%d, and %s in EPSG:%d; nothing is reprojected", dst.text, file.EPSG, p.Header.Name, own)
	}
	if err := p.run.takeEach(1, "more mask", maskBytes(p.Header, 1), 0); err != nil {
		return err
	}
	seen := grid.NewMask(p.Header.Width, p.Header.Height)
	burner := features.Burner{Width: seen.Width(), Height: seen.Height(), Locate: func(at features.Point) features.Point { return locate(p.world, at) }}
	for _, f := range file.Features {
		start := len(dst.file.cells)
		add := func(cell image.Point) {
			if !seen.At(cell.X, cell.Y) && err == nil {
				seen.Set(cell.X, cell.Y, true)
				err = p.addCell(dst, cell)
			}
		}
		for _, at := range f.Points {
			cell, err := p.cellAt(at[0], at[1])
			if err != nil {
				return fmt.Errorf("line %d: %s,%s: %w", f.Line, words.Exact(at[0]), words.Exact(at[1]), err)
			}
			add(cell)
		}
		if burner.Burn(&f, add); err != nil {
			return err
		}
		for _, cell := range dst.file.cells[start:] {
			seen.Set(cell.X, cell.Y, false)
		}
		dst.file.ends = append(dst.file.ends, len(dst.file.cells))
	}
	for _, f := range file.Features {
		if at, ok := f.First(); ok && len(dst.file.cells) == 0 && dst.passedOver == 0 {
			return fmt.Errorf("no feature lies on the map; line %d: %s,%s: %w", f.Line, words.Exact(at[0]), words.Exact(at[1]), p.offMapError(at[0], at[1]))
		}
	}
	return nil
}

// addCell adds a cell of a line, a polygon or a raster, unless it is closed.
func (p places) addCell(dst *place, cell image.Point) error {
	cell, ok := p.usable(cell)
	if !ok {
		if dst.passedOver++; dst.passedOver == 1 {
			dst.firstClosed = cell
		}
		return nil
	}
	cells := dst.file.cells
	if len(cells) == cap(cells) {
		more := max(len(cells)/2, 256)
		if err := p.run.take("with its cells this needs", 2*pointBytes*int64(more), 0); err != nil { // The old list is garbage.
			return err
		}
		cells = append(make([]image.Point, 0, len(cells)+more), cells...)
	}
	dst.file.cells = append(cells, cell)
	return nil
}

// readRaster takes the cells that a raster's default selects, by rising value. Of a
// Tiled map it takes the named objects, unless a layer is chosen.
func (p places) readRaster(dst *place, flag string, in Input) error {
	if in.Options.Layer == "" && p.isTiled(in) {
		in.Options.Layer = "*"
	}
	m, err := p.run.readSecond(flag, in, p.Header, maskBytes(p.Header, 1))
	if err != nil {
		return err
	}
	defer p.Memory.Return(cellBytes(p.Header, m.CellBytes()))
	if m.Kind == mapfile.Words || m.Kind == mapfile.Occupancy {
		return fmt.Errorf("%s: %s holds %s, and places are the non-zero cells of a raster of numbers", flag, m.Name, m.Kind)
	}
	selector := m.DefaultSelector()
	if m.Kind == mapfile.Characters {
		if selector, err = mapfile.ParseSelector(m, ". 0#"); err != nil {
			return err
		}
		selector = selector.Complement()
	}
	mask, err := selector.Mask(nil, m)
	if err != nil {
		return err
	}
	if err := p.run.takeEach(mask.Count(), "cell", pointBytes, 0); err != nil {
		return fmt.Errorf("%s %s: %w", flag, m.Name, err)
	}
	dst.file.cells = make([]image.Point, 0, mask.Count())
	for _, group := range groupByValue(m, mask, dst.file.cells[:mask.Count()]) {
		for _, cell := range group { // This overwrites only cells that have been read.
			if err := p.addCell(dst, cell); err != nil {
				return err
			}
		}
		dst.file.ends = append(dst.file.ends, len(dst.file.cells))
	}
	return nil
}

// groupByValue sorts the cells of a mask into dst, by counting, and returns those
// of each value.
func groupByValue(m *mapfile.Map, mask *grid.Mask, dst []image.Point) [][]image.Point {
	keyAt := sampleKeys(m)
	type group struct {
		value mapfile.Value
		count int
		cells []image.Point
	}
	groups := map[uint64]*group{}
	groupOf := func(cell image.Point) *group {
		key := keyAt(cell.Y*m.Width + cell.X)
		if groups[key] == nil {
			groups[key] = &group{value: m.At(cell.X, cell.Y)}
		}
		return groups[key]
	}
	for cell := range mask.Cells() {
		groupOf(cell).count++
	}
	var sorted [][]image.Point
	for _, g := range slices.SortedFunc(maps.Values(groups), func(a, b *group) int { return compareCells(a.value, b.value) }) {
		g.cells, sorted, dst = dst[:0], append(sorted, dst[:g.count]), dst[g.count:]
	}
	for cell := range mask.Cells() {
		g := groupOf(cell)
		g.cells = append(g.cells, cell)
	}
	return sorted
}
