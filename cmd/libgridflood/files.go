package main

import (
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func init() {
	register("read", neverBrief, read)
	register("write", neverBrief, write)
}

func (c *call) fileOptions() mapfile.Options {
	return mapfile.Options{
		Workers: c.workers(), MaxMemory: c.memory.Left(), Warnings: c.warn, Spell: spell,
		Progress: func(_, _ int64) error { return c.ctx.Err() },
	}
}

// spell words a setting of mapfile's as a keyword of read.
func spell(field, value string) string {
	switch field {
	case "MaxMemory":
		return "half of the memory that can be had"
	case "Mask":
		return "an array of bools"
	case "MinArea":
		return "a least area"
	case "Volume":
		return "volume=True"
	}
	keyword := strings.ToLower(strings.NewReplacer("Text.Skip", "skip_", "Text.", "", "Selector", "of").Replace(field))
	if _, err := strconv.Atoi(value); value != "" && (err != nil || keyword == "of") {
		value = strconv.Quote(value)
	}
	return keyword + "=" + value
}

func (c *call) readOptions() mapfile.Options {
	optional := func(name string) *int {
		if !c.has(name) {
			return nil
		}
		return new(c.integer(name))
	}
	o := c.fileOptions()
	o.Format, o.NoData, o.Band, o.Page = c.text("format"), c.text("nodata"), c.integer("band"), c.integer("page")
	o.Layer = c.text("layer")
	o.Volume, o.Time, o.Slices = c.flag("volume"), c.integer("time"), [2]int{c.integer("min_slice"), c.integer("max_slice")}
	if c.has("band") && o.Band < 1 || c.has("page") && o.Page < 1 || c.has("time") && o.Time < 1 {
		refuse("ValueError", "band, page and time count from 1")
	}
	o.Text = mapfile.TextOptions{
		Separator: c.text("separator"), Encoding: c.text("encoding"), Decimal: c.text("decimal"),
		SkipRows: optional("skip_rows"), SkipColumns: optional("skip_columns"), SkipFooter: optional("skip_footer"),
	}
	if c.has("min_row") {
		o.Window = image.Rectangle{image.Pt(c.integer("min_column"), c.integer("min_row")), image.Pt(c.integer("max_column"), c.integer("max_row"))}
		if o.Window.Empty() || c.has("min_slice") && o.Slices[0] >= o.Slices[1] {
			refuse("ValueError", "the window is empty")
		}
	}
	return o
}

func read(c *call) error {
	m, err := mapfile.ReadFile(c.text("path"), c.readOptions())
	if err != nil {
		return err
	}
	check(c.memory.Take("the map", int64(m.Width)*int64(m.Height)*int64(m.CellBytes())))
	if c.returnInteger("depth", m.Depth); m.World != nil {
		c.returnWorld(m.World, m.Depth > 0)
	}
	if c.has("of") {
		c.returnMask("selected", must(must(mapfile.ParseSelector(m, c.text("of"))).Mask(nil, m)))
		return nil
	}
	c.returnSamples(m)
	if missing := must(m.WithData().Mask(nil, m)); missing.Count() < int64(m.Width)*int64(m.Height) {
		missing.Invert()
		c.returnMask("missing", missing)
	}
	if value, ok := m.NoData(); ok && (m.Kind == mapfile.Numbers || value.IsNumber) {
		c.returnText("nodata", value.Text)
	}
	return nil
}

func (c *call) returnWorld(w *mapfile.World, isVolume bool) {
	c.returnInteger("epsg", w.EPSG())
	if c.returnText("unit", w.Unit()); w.IsPlaced() {
		returnArray(c, "transform", new(w.Transform())[:])
	}
	if width, height := w.CellSize(); isVolume && w.CellDepth() > 0 {
		affine := w.Affine()
		returnArray(c, "spacing", []float64{w.CellDepth(), height, width})
		returnArray(c, "affine", slices.Concat(affine[0][:], affine[1][:], affine[2][:]), 3, 4)
	}
}

func (c *call) returnMask(name string, m *grid.Mask) {
	cells := allocate[uint8](c, name, m.Width()*m.Height())
	check(m.Paint(&grid.Grid[uint8]{Cells: cells, Width: m.Width(), Height: m.Height(), Stride: m.Width()}))
	returnArray(c, name, cells, m.Height(), m.Width())
}

// returnSamples returns the stored numbers, and the symbols that they may stand for.
func (c *call) returnSamples(m *mapfile.Map) {
	cells := reflect.ValueOf(m.Samples()).Elem().FieldByName("Cells")
	c.returnCells("cells", cells.Type().Elem(), cells.UnsafePointer(), m.Height, m.Width)
	if m.Kind != mapfile.Characters && m.Kind != mapfile.Words {
		return
	}
	symbols := make([]string, 1+slices.Max(must(mapfile.ToGrid[uint32](m)).Cells))
	for i := range symbols {
		symbols[i] = mapfile.ValueOf(&m.Header, i).Text
	}
	c.returnText("symbols", string(must(json.Marshal(symbols))))
}

func write(c *call) error {
	a := c.array("a")
	var values *mapfile.Range
	if a.isBool() {
		values = &mapfile.Range{Greatest: 1}
	}
	return a.cells.(fileWriter).write(c, c.world(a), values)
}

// world reads where a map lies, or returns nil.
func (c *call) world(a *array) *mapfile.World {
	depth := c.integer("depth")
	if c.has("like") {
		if c.has("transform") || c.has("epsg") || c.has("unit") || c.has("affine") {
			refuse("ValueError", "like cannot be given with transform, epsg, unit, spacing or affine")
		}
		o := c.fileOptions()
		o.Warnings, o.Volume = nil, depth > 0
		like := must(mapfile.Open(c.text("like"), o))
		defer like.Close()
		if own, other := stackedShape(a.width, a.height, depth), stackedShape(like.Width, like.Height, like.Depth); own != other {
			refuse("ValueError", "a has the shape %s, but %s has %s", own, like.Name, other)
		}
		return like.World
	}
	if affine := c.array("affine"); affine != nil {
		if depth == 0 || c.has("transform") || c.has("epsg") {
			refuse("ValueError", "spacing and affine are for a volume, and cannot be given with transform or epsg")
		}
		rows := c.floats(affine)
		return must(mapfile.NewVolumeWorld([3][4]float64{[4]float64(rows.Row(0)), [4]float64(rows.Row(1)), [4]float64(rows.Row(2))}, c.text("unit")))
	}
	transform := c.array("transform")
	if transform == nil && !c.has("epsg") && !c.has("unit") {
		return nil
	}
	if transform == nil || transform.width != 6 || transform.height != 1 {
		refuse("ValueError", "a place in the world needs a transform of six numbers, in GDAL's order, or for a volume a spacing or an affine")
	}
	return must(mapfile.NewWorld([6]float64(c.floats(transform).Cells), c.text("unit"), c.integer("epsg")))
}

// stackedShape writes NumPy's shape of a map, or of a volume with so many rows in all.
func stackedShape(width, rows, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("(%d, %d)", rows, width)
	}
	return fmt.Sprintf("(%d, %d, %d)", depth, rows/depth, width)
}

type fileWriter interface {
	write(*call, *mapfile.World, *mapfile.Range) error
}

// write goes by bands, so that it can be interrupted.
func (v view[T]) write(c *call, world *mapfile.World, values *mapfile.Range) error {
	const cellsPerBand = 1 << 21
	h := mapfile.HeaderOf[T](v.Width, v.Height, world)
	if check(h.SetDepth(c.integer("depth"))); c.has("nodata") {
		check(h.SetNoData(c.number("nodata")))
	}
	w := must(mapfile.Create(c.text("path"), h, values, c.fileOptions()))
	defer w.Abort()
	for y, rows := 0, max(1, cellsPerBand/v.Width); y < v.Height; y += rows {
		check(w.Write(must(mapfile.FromGrid(v.SubGrid(image.Rect(0, y, v.Width, y+rows)), nil))))
		check(c.ctx.Err())
	}
	return w.Commit()
}
