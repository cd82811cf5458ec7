package cli

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/travel"
)

// movingHelp ends the help of a command that has the moving flags.
const movingHelp = `A step costs its length, times the cost of the ground if --cost or --cost-map
gives one. Cost 0 is free ground, and cells without data are closed. The default
of 4 neighbours overstates distances over open terrain by up to 41%; --conn 8
brings that to 8%.

` + placeHelp + "\n\n" + rasterHelp + "\n\n" + selectorHelp

// addMoving adds the flags that say where one may go, and what a step costs.
func (f *commonFlags) addMoving(cmd *cobra.Command, m *job.Moving) {
	flags := cmd.Flags()
	f.addChoice(cmd, "open", "one may enter the cells `SEL` (default all but # in text, else non-zero)")
	listFlag(flags, "cost", "SEL:N", "open the cells SEL at cost N, where others cost 1; or 'values' for the map's own numbers", func(text string) error { return addCost(m, text) })
	rasterFlag(flags, &m.CostMap, "cost-map", "take each cell's cost from `RASTER`")
	fileFlag(flags, &m.CostTable, "cost-table", "take the cost of each value of the map, or of --cost-map, from the rows of `FILE`")
	choiceFlag(cmd, &m.Rule, "rule", "a step pays the mean of both cells' costs, or that of the cell entered", []string{"mean", "enter"}, travel.Mean, travel.Enter)
	amountFlag(flags, "diagonal", "N", "a diagonal step is so many cells long (default √2)", false, func(n float64) { m.Diagonal = n })
	choiceFlag(cmd, &m.Corners, "cut-corners", "a diagonal step may pass no closed cell, one, or two",
		[]string{"never", "one", "always"}, travel.CutNever, travel.CutOne, travel.CutAlways)
	amountFlag(flags, "clearance", "R", "close the cells nearer than R to a closed one", true, func(n float64) { m.Clearance = n })
	funcFlag(flags, "avoid-walls", "R[:K]", "ground at d < R from a closed cell costs 1 + K(1 − d/R) times as much (default K 4)", func(text string) error { return avoidWalls(m, text) })
	wrapFlag(cmd, &m.Wrap)
	rasterFlag(flags, &m.Elevation, "elevation", "walk over the heights in `RASTER`, in metres: a step takes seconds, by Tobler's function")
	listFlag(flags, "link", "X1,Y1,X2,Y2[:COST]", "join two cells both ways, as stairs do, at a cost (default 1)", func(text string) error {
		link, err := job.ParseLink(text)
		m.Links = append(m.Links, link)
		return err
	})
	listFlag(flags, "links", "FILE", "as --link, for the rows of `FILE`: x1, y1, x2, y2 and perhaps a cost", func(text string) error {
		m.LinkFiles = append(m.LinkFiles, text)
		return checkFileName(text)
	})
	before(cmd, func() error {
		if m.CostValues && len(m.Prices) > 0 {
			return errors.New("--cost values and --cost SEL:N cannot be used together")
		}
		return cmp.Or(atMostOne(cmd, "cost", "cost-map"), atMostOne(cmd, "cost", "cost-table"))
	})
}

func avoidWalls(m *job.Moving, text string) error {
	radius, aversion, hasAversion := strings.Cut(text, ":")
	if !hasAversion {
		aversion = "4"
	}
	var radiusErr, aversionErr error
	m.AvoidWalls, radiusErr = strconv.ParseFloat(radius, 64)
	m.Aversion, aversionErr = strconv.ParseFloat(aversion, 64)
	if radiusErr != nil || aversionErr != nil || !(min(m.AvoidWalls, m.Aversion) >= 0 && max(m.AvoidWalls, m.Aversion) <= 1e30) {
		return errors.New("it must be a radius, and perhaps a colon and a strength, both from 0 up, as in 1.5 or 1.5:10")
	}
	return nil
}

func addCost(m *job.Moving, text string) error {
	if text == "values" {
		m.CostValues = true
		return nil
	}
	colon := strings.LastIndexByte(text, ':')
	cost, err := strconv.ParseFloat(text[colon+1:], 64)
	if colon < 1 || err != nil || math.IsNaN(cost) {
		return errors.New("it must be a selector, a colon and a number, as in '~:5', or the word values")
	}
	m.Prices = append(m.Prices, job.Price{Cells: text[:colon], Cost: cost})
	return nil
}
