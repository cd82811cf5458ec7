package cli

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
)

const gridHelp = `With the PROBLEM grid, any problem on a grid is tested against --reference, a slow
and sure program of your own. Its words are split as a shell would split them, and
no shell runs. An input on which the reference fails is skipped.`

// gridFlags describe a problem that is none of the four.
type gridFlags struct {
	casegen.GridOptions
	reference []string
}

func (f *gridFlags) add(cmd *cobra.Command) {
	f.GridOptions = casegen.GridOptions{Cells: ".#", MinSize: image.Pt(1, 1), MaxSize: image.Pt(12, 12), Header: "{h} {w}"}
	flags := cmd.Flags()
	funcFlag(flags, "reference", "COMMAND", "grid: this prints the right answer", func(text string) (err error) {
		if f.reference, err = shellquote.Split(text); err == nil && len(f.reference) == 0 {
			return errors.New("it must be a command, as 'python3 brute.py'")
		}
		return err
	})
	textFlag(flags, &f.Cells, "cells", "grid: the `SET` of cells, the plainest first: characters, or words and ranges with commas, as 0..9,X")
	flags.StringArrayVar(&f.Needs, "need", nil, "grid: `CELL:N[..M]`: so many cells hold this, and no more; can be repeated")
	flags.StringArrayVar(&f.Regions, "regions", nil, "grid: `CELL:N[..M]`: these cells make so many regions, joined by their sides; can be repeated")
	flags.StringArrayVar(&f.Pins, "at", nil, "grid: `X,Y=CELL`: this cell is fixed; -1,-1 is the bottom right; can be repeated")
	sizeFlag(flags, &f.MinSize.X, &f.MinSize.Y, "min-size", "grid: the least width and height (default 1x1)")
	sizeFlag(flags, &f.MaxSize.X, &f.MaxSize.Y, "max-size", "grid: the greatest width and height (default 12x12)")
	flags.BoolVar(&f.Square, "square", false, "grid: every map is as wide as it is high")
	textFlag(flags, &f.Header, "header", "grid: the `TEXT` of the first line, with {h} and {w}; none if empty")
	layouts := []string{"plain", "spaced", "json"}
	choiceFlag(cmd, &f.Layout, "layout", "grid: how the rows are written (default plain, or spaced if a cell is longer than a character)", layouts, layouts...)
}

// refuseGridFlags is for the four problems, which have a reference and inputs of their own.
func refuseGridFlags(flags *pflag.FlagSet, problem string) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Usage, "grid:") {
			err = fmt.Errorf("--%s is for 'stress grid'; %s has its own inputs and answers", flag.Name, problem)
		}
	})
	return err
}

func (s *session) gridProblem(f *gridFlags) (*casegen.Problem, error) {
	if f.reference == nil {
		return nil, errors.New("--reference is missing: it names the program that is right, as --reference 'python3 brute.py'")
	}
	for _, word := range f.reference {
		if slices.Contains([]string{"|", "<", ">", "&&", "||", ";"}, word) {
			s.Warn(fmt.Sprintf("no shell runs --reference, so %s is an argument like any other; put a pipeline in a script", word))
		}
	}
	return casegen.Grid(f.GridOptions)
}
