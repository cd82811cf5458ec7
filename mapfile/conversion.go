package mapfile

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/movingai"
	"github.com/gridflood/gridflood/mapfile/internal/npy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Range tells a [Writer] in advance what the cells will hold.
type Range struct {
	// Least and Greatest bound the cells with data.
	Least, Greatest float64
	// Fractions is set unless all of them are whole numbers.
	Fractions bool
	// Missing is set if some cell may have no data.
	Missing bool
}

func rangeOf(src Source) (*Range, error) {
	t, err := tallyOf(src)
	if err != nil {
		return nil, err
	}
	return t.valueRange(), nil
}

func (r *Range) fits(t raster.Type) bool {
	return t == raster.Float64 || !r.Fractions && !t.IsFloat() && t.Holds(r.Least) && t.Holds(r.Greatest)
}

// conversion turns the bands of a map into those that a format can store.
type conversion struct {
	from, to raster.Header
	format   *raster.Format
	options  raster.Options
	// values returns what the cells hold, or nil if that is not known.
	values func() (*Range, error)

	// table, if set, gives the new value for the bits of each sample.
	table []float64
	// misfits are the cells that cannot be converted, and replaced those that
	// get the new no-data value. Either may be nil.
	misfits, replaced *Selector
	// kept are the missing cells that the file will not mark as such.
	kept *Selector

	band raster.Band
}

// plan sets c.to. narrow marks a result of the caller's own, whose integers take
// the smallest type that holds them, and whose no-data value needs no warning.
func (c *conversion) plan(narrow bool) error {
	c.to = c.from
	traits, t := traitsOf[c.format.Name], c.from.Type
	switch kind := c.from.Kind; {
	case c.format.Types == nil:
		return nil
	case kind == raster.Characters || kind == raster.Words:
		return c.planSymbols()
	case kind == raster.Occupancy && traits.picture:
		return c.planOccupancy()
	case kind == raster.Occupancy:
		c.to.Kind = raster.Numbers
	}
	if c.to.Bool = false; c.from.Bool && c.format == npy.Format {
		// A caller may have put other values into the samples.
		values, err := c.values()
		if err != nil {
			return err
		}
		c.to.Bool = values == nil || values.Greatest <= 1
	}
	if traits.finite && t > raster.Int16 {
		if err := c.planVast(); err != nil {
			return err
		}
	}
	hasOddNoData := t.IsFloat() && (!c.from.HasNoData || !isFinite(t.Float(c.from.NoData)))
	if slices.Contains(c.format.Types, t) && !(narrow && !t.IsFloat() && t != raster.Uint8) && !(traits.finite && hasOddNoData) {
		c.planKept(narrow)
		return nil
	}
	values, err := c.values()
	if err != nil {
		return err
	}
	if err := c.planType(values, narrow); err != nil {
		return err
	}
	c.planChecks()
	c.planKept(narrow)
	return nil
}

// planMemory leaves the format what the rows on their way to it do not take, and
// no more workers than that can feed.
func (c *conversion) planMemory() error {
	const workerBytes = 8 << 20
	o, width := &c.options, int64(c.from.Width)
	if o.Held = c.from.Cache + width*int64(c.from.CellBytes()); c.changesCells() {
		o.Held += width * int64(c.to.CellBytes())
	}
	o.Workers = int(max(1, min(int64(parallel.Workers(o.Workers)), (o.MaxMemory-o.Held)/workerBytes)))
	return o.Reserve(0, fmt.Sprintf("writing a row of %d cells", width))
}

// warnOfMeaning warns if the file will read back with other cells selected by
// default, or with another look.
func (c *conversion) warnOfMeaning() {
	h, traits, warn := &c.from, traitsOf[c.format.Name], c.options.Warn
	switch {
	case h.Coloured && !traits.colours:
		warn("the colours are written as their brightness; .png would keep them")
	case h.Kind == raster.Palette && traits.picture && !traits.colours:
		warn("the palette's indices are written, and not its colours; .png would keep both")
	case h.Kind == raster.Palette && traits.picture && !traits.palette:
		warn("the palette's colours are written, and not its indices; .png would keep both")
	case h.Open != nil && c.format != movingai.Format:
		warn("without a MovingAI header only # is wall; %s says what is open", c.options.Setting("Selector", "'"+strings.Join(h.Open, "")+"'"))
	case h.Kind == raster.Occupancy && traits.picture:
		warn("free, occupied and unknown are written as 254, 0 and 205; without a YAML file, %s selects the free cells", c.options.Setting("Selector", "254"))
	case h.Kind == raster.Occupancy:
		warn("free, occupied and unknown are written as 0, 100 and -1; %s selects the free cells", c.options.Setting("Selector", "0"))
	}
}

// planVast finds out whether GDAL would misread an ASCII grid that is written plainly.
func (c *conversion) planVast() error {
	t := c.from.Type
	if t == raster.Int32 {
		return nil
	}
	values, err := c.values()
	if c.to.Vast = values == nil; values != nil {
		whole := values.fits(raster.Int32) && (!c.from.HasNoData || raster.Int32.Holds(t.Float(c.from.NoData)) || !isFinite(t.Float(c.from.NoData)))
		c.to.Vast = !whole && max(-values.Least, values.Greatest) > 1<<24
	}
	return err
}

func isFinite(v float64) bool { return v-v == 0 }

// planType takes the narrowest type that has room for the values and for a mark
// of no-data.
func (c *conversion) planType(values *Range, narrow bool) error {
	from, types := c.from.Type, c.format.Types
	if slices.Contains(types, from) {
		types = slices.DeleteFunc(slices.Clone(types), func(t raster.Type) bool {
			return !narrow || values == nil || from.IsFloat() || t.IsFloat() || t == raster.Int8 || t.Size() >= from.Size()
		})
		types = append(types, from)
	}
	if values == nil {
		// Hope for the best, and check each cell as it comes.
		types, values = types[len(types)-1:], &Range{Missing: c.from.HasNoData || from.IsFloat()}
	}
	fitting := false
	for _, t := range types {
		if t != from && !values.fits(t) {
			continue
		}
		fitting, c.to.Type = true, t
		if c.planNoData(values) {
			return nil
		}
	}
	if fitting {
		return c.refuse("cells without data")
	}
	what := fmt.Sprintf("values from %s to %s", raster.AppendFloat(nil, values.Least, 64), raster.AppendFloat(nil, values.Greatest, 64))
	if values.Fractions {
		what = "fractions"
	}
	return c.refuse(what)
}

// planNoData finds what stands for a missing cell in c.to.Type, if anything can.
func (c *conversion) planNoData(values *Range) bool {
	t, traits := c.to.Type, traitsOf[c.format.Name]
	old := math.NaN()
	if c.from.HasNoData {
		old = c.from.Type.Float(c.from.NoData)
	}
	_, greatest := t.Limits()
	const usual = -9999
	var mark float64
	switch {
	case t == c.from.Type && !(traits.finite && !isFinite(old)):
		c.to.NoData, c.to.HasNoData = c.from.NoData, c.from.HasNoData
		return true
	case t.Holds(old) && isFinite(old):
		mark = old
	case !values.Missing:
		c.to.HasNoData = false
		return true
	case t.IsFloat() && values.Least > usual:
		mark = usual
	case t.IsFloat() && values.Least > -math.MaxFloat32:
		mark = -math.MaxFloat32
	case traits.picture && traits.noData && values.Greatest < greatest:
		mark = greatest
	default:
		return false
	}
	c.to.NoData, c.to.HasNoData = t.Sample(mark), true
	return true
}

func (c *conversion) planChecks() {
	from, to := &c.from, &c.to
	least, greatest := to.Type.Limits()
	below, _, _ := compare(from.Type, big.NewFloat(least))
	_, _, above := compare(from.Type, big.NewFloat(greatest))
	misfits := choice{missing: !to.HasNoData && !to.Type.IsFloat() && !from.Coloured}
	if to.Type != from.Type {
		misfits.samples = below.union(above)
	}
	if to.HasNoData && (to.Type != from.Type || to.NoData != from.NoData || !from.HasNoData) {
		mark := to.Type.Float(to.NoData)
		misfits.samples = misfits.samples.union(equalTo(from.Type, mark))
		if from.Type.IsFloat() || !from.HasNoData || mark != from.Type.Float(from.NoData) {
			c.replaced = missingSelector(from)
		}
	}
	c.misfits = newSelector(from, "", misfits)
}

func (c *conversion) planKept(known bool) {
	h := &c.from
	if !known && h.HasNoData && isFinite(h.Type.Float(h.NoData)) && !traitsOf[c.format.Name].noData {
		c.kept = newSelector(h, "", choice{named: only(keyOf(h.Type, h.NoData))})
	}
}

func (c *conversion) refuse(what string) error {
	return fmt.Errorf("%s cannot hold %s; write .tif, .npy or .csv instead", c.format.Extensions[0], what)
}

// planSymbols turns a map of one wall and one floor into a mask, which loses
// nothing and selects the same cells by default.
func (c *conversion) planSymbols() error {
	h := newHeader("", "", c.from, 0)
	open := h.DefaultSelector().choice
	c.to = raster.Header{Width: h.Width, Height: h.Height, Depth: h.Depth, Geo: c.from.Geo}
	if geo := c.to.Geo; geo != nil && geo.OnlyScale && !traitsOf[c.format.Name].volumes {
		c.to.Geo = nil
	}
	floor := 1.0
	if traitsOf[c.format.Name].picture {
		c.to.Kind, c.to.White, floor = raster.Picture, 255, 255
	}
	for i := range c.from.Symbols {
		v := 0.0
		if open.samples.contains(uint64(i)) != open.inverted {
			v = floor
		}
		if slices.Contains(c.table, v) || c.from.HasNoData {
			text := ".txt or .csv instead, or "
			if c.from.Depth > 0 { // No text holds a volume.
				text = ""
			}
			return fmt.Errorf("%s cannot hold %s; write %sa mask of some of them (%s)", c.format.Extensions[0], h.Kind, text, c.options.Setting("Mask", ""))
		}
		c.table = append(c.table, v)
	}
	c.options.Warn("walls are written as 0 and open cells as %v", floor)
	return nil
}

// planOccupancy writes a ROS map as ROS saves its image.
func (c *conversion) planOccupancy() error {
	c.to = raster.Header{Width: c.from.Width, Height: c.from.Height, Kind: raster.Picture, White: 255}
	c.table = make([]float64, 256)
	var named keySet
	for _, v := range occupancyNames {
		c.table[uint8(int8(v))] = occupancyGrey(v)
		named = named.union(equalTo(c.from.Type, v))
	}
	c.misfits = newSelector(&c.from, "", choice{samples: named, inverted: true})
	return nil
}

func (c *conversion) changesCells() bool {
	return c.table != nil || c.misfits != nil || c.kept != nil
}

// convert returns the rows of m, of which the first is row top, as c.to has them.
func (c *conversion) convert(m *Map, top int) (raster.Band, error) {
	src := m.band
	if c.kept != nil && c.kept.first(src) >= 0 {
		c.options.Warn("%s cannot mark cells as having no data, so they hold %s; .tif can", c.format.Extensions[0], m.valueOf(c.from.NoData).Text)
		c.kept = nil
	}
	if c.misfits != nil {
		if i := c.misfits.first(src); i >= 0 {
			return src, c.refuseCell(m, top, i)
		}
	}
	if c.table == nil && c.replaced == nil && c.to.Type == src.Type {
		return src, nil
	}
	c.band.Resize(&c.to, src.Rows)
	copy(c.band.Colours, src.Colours)
	switch {
	case c.table != nil:
		for i, v := range src.Bytes {
			c.band.Bytes[i] = uint8(c.table[v])
		}
	case src.Type.IsFloat() && !c.to.Type.IsFloat():
		if i := firstFraction(m); i >= 0 {
			return src, c.refuseCell(m, top, i)
		}
		fallthrough
	default:
		raster.ConvertBand(c.band, src)
	}
	if c.replaced != nil {
		hide(raster.Band{Type: c.band.Type, Bytes: c.band.Bytes}, c.to.NoData, c.replaced, src)
	}
	return c.band, nil
}

// firstFraction returns the index of the first cell with data that is no whole number, or -1.
func firstFraction(m *Map) int {
	for i := range m.band.Width * m.band.Rows {
		var v float64
		if m.band.Type == raster.Float32 {
			v = float64(raster.View[float32](m.band)[i])
		} else {
			v = raster.View[float64](m.band)[i]
		}
		if v != math.Trunc(v) && !m.stored.IsMissing(m.band.At(i)) {
			return i
		}
	}
	return -1
}

func (c *conversion) refuseCell(m *Map, top, i int) error {
	x, y := i%m.band.Width, i/m.band.Width
	what := fmt.Sprintf("the %s of cell %d,%d", m.At(x, y), x, top+y)
	if slices.Contains(c.format.Types, c.from.Type) {
		return errors.New(what + " is outside the range that the file was made for")
	}
	return c.refuse(what)
}
