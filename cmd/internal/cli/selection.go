package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile"
)

// selectorHelp ends the help of a command that takes selectors.
const selectorHelp = `SEL picks cells: characters ('#', .ov), words (W,DOOR), numbers (1, 41..43,90,
'>127', '>otsu', '!=0', nodata), looks (dark, light, '#ff0000'), or the states of
a ROS map (free, occupied, unknown).`

// selectFlags are a flag such as --of or --open, and --wall for its complement.
type selectFlags struct {
	cmd          *cobra.Command
	name         string
	chosen, wall string
}

func (f *selectFlags) add(cmd *cobra.Command, name, usage string) {
	f.cmd, f.name = cmd, name
	cmd.Flags().StringVar(&f.chosen, name, "", usage)
	cmd.Flags().StringVar(&f.wall, "wall", "", "the opposite of --"+name+": take all cells but `SEL`")
	before(cmd, func() error { return atMostOne(cmd, name, "wall") })
}

// selection is the cells that a command works on, and what it has seen of them.
type selection struct {
	*mapfile.Selector
	src       mapfile.Source
	flag      string // as in "--of"
	isDefault bool

	tookAny, leftAny bool
	left             *grid.Mask
}

// choose returns what the flags select in src, or else byDefault.
func (s *session) choose(f *selectFlags, src mapfile.Source, byDefault *mapfile.Selector) (*selection, error) {
	chosen := &selection{src: src, flag: "--" + f.name}
	var err error
	switch flags := f.cmd.Flags(); {
	case flags.Changed(f.name):
		chosen.Selector, err = s.parseSelector(chosen.flag, src, f.chosen)
	case flags.Changed("wall"):
		if chosen.Selector, err = s.parseSelector("--wall", src, f.wall); err == nil {
			chosen.Selector = chosen.Complement()
		}
	default:
		chosen.Selector, chosen.isDefault = byDefault, true
	}
	return chosen, err
}

func (s *session) parseSelector(flag string, src mapfile.Source, text string) (*mapfile.Selector, error) {
	selector, err := mapfile.ParseSelector(src, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	s.warnOfOtherReading(flag, src, text)
	return selector, nil
}

// selectCells returns the cells of m that a flag's selector picks.
func (s *session) selectCells(flag string, m *mapfile.Map, text string) (*grid.Mask, error) {
	selector, err := s.parseSelector(flag, m, text)
	if err != nil {
		return nil, err
	}
	return selector.Mask(nil, m)
}

// otherReading matches what looks like a range, a number with a point, a
// comparison, or a name that selectors have on other maps.
var otherReading = lazy.Regexp(`[\pL\d]\.\.[\pL\d]|\d\.\d|^!=.|^[<>]=?(-?\d+|otsu)$|^=?(?i:no-?data|dark|light|otsu|free|occupied|unknown|blank|space)$`)

// warnOfOtherReading warns if a set of characters was hardly meant as one.
func (s *session) warnOfOtherReading(flag string, src mapfile.Source, text string) {
	var kind mapfile.Kind
	switch src := src.(type) {
	case *mapfile.Map:
		kind = src.Kind
	case *mapfile.Reader:
		kind = src.Kind
	}
	if kind == mapfile.Characters && len(text) > 1 && otherReading().MatchString(text) {
		s.warnf("%s %s is read as a set of characters, one by one; a map of characters has no ranges, comparisons or names", flag, text)
	}
}

// mask is Selector.Mask, and notes whether any cell was taken or left.
func (c *selection) mask(dst *grid.Mask, m *mapfile.Map) (*grid.Mask, error) {
	dst, err := c.Mask(dst, m)
	if err != nil {
		return nil, err
	}
	if !c.tookAny {
		_, c.tookAny = firstCell(dst)
	}
	if !c.leftAny {
		if c.left, err = c.Complement().Mask(c.left, m); err != nil {
			return nil, err
		}
		_, c.leftAny = firstCell(c.left)
	}
	return dst, nil
}

// describe says what is selected, for a report.
func (c *selection) describe() string {
	if c.isDefault {
		return printable(c.String()) + " (the default)"
	}
	return printable(c.String())
}

// hintAtExtremes gives a hint if mask took no cell, or every one that has data.
// It may leave a reader at its end.
func (s *session) hintAtExtremes(c *selection, h *mapfile.Header) {
	if c.tookAny && c.leftAny {
		return
	}
	took, holdings := "no cell", "'gridflood info' lists what the map holds"
	if c.tookAny {
		took = "every cell"
	}
	// A hint is worth a second look at a small map. A pipe may allow none.
	const smallCells = 1 << 24
	if width, height := h.FullSize(); int64(width)*int64(height) <= smallCells {
		if summary, err := mapfile.Summarize(c.src); err == nil {
			holdings = "the map holds " + summary.String()
		}
	}
	s.hintf("the selection, %s, takes %s of %s; %s or --wall chooses another, and %s", c, took, h.Name, c.flag, holdings)
}
