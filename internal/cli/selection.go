package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/grid"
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
	flag      string // as in "--of"
	isDefault bool

	tookAny, leftAny bool
	left             *grid.Mask
}

// parse returns what the flags select in src, or else byDefault.
func (f *selectFlags) parse(src mapfile.Source, byDefault *mapfile.Selector) (*selection, error) {
	chosen := &selection{flag: "--" + f.name}
	var err error
	switch flags := f.cmd.Flags(); {
	case flags.Changed(f.name):
		chosen.Selector, err = parseSelector(chosen.flag, src, f.chosen)
	case flags.Changed("wall"):
		if chosen.Selector, err = parseSelector("--wall", src, f.wall); err == nil {
			chosen.Selector = chosen.Complement()
		}
	default:
		chosen.Selector, chosen.isDefault = byDefault, true
	}
	return chosen, err
}

func parseSelector(flag string, src mapfile.Source, text string) (*mapfile.Selector, error) {
	selector, err := mapfile.ParseSelector(src, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return selector, nil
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
func (s *session) hintAtExtremes(c *selection, h *mapfile.Header) {
	took := "no cell"
	if c.tookAny {
		took = "every cell"
	}
	if !c.tookAny || !c.leftAny {
		s.hintf("the selection, %s, takes %s of %s; %s or --wall chooses another, and 'gridflood info' lists what the map holds", c, took, h.Name, c.flag)
	}
}
