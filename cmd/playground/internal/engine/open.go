package engine

import (
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/mapfile"
)

// mapInfo helps in choosing the cells of a file.
type mapInfo struct {
	Format string `json:"format"`
	Kind   string `json:"kind"`
	Holds  string `json:"holds"`
	// Choices are selectors worth a try, which Joiner puts together.
	Choices []string `json:"choices"`
	Joiner  string   `json:"joiner"`
}

// open gives a file's own look: "base" has its colours as RGBA, and "symbols" a
// text map's cells, with 0 for what is not one ASCII character.
func (s *session) open() error {
	res, err := job.Inspect(s.ctx, s, job.InspectRequest{Request: s.common, Describes: true})
	if err != nil {
		return err
	}
	defer res.Close()
	m := res.Map
	if m.Width == 0 || m.Height == 0 {
		return fmt.Errorf("%s: the map has no cells", m.Name)
	}
	s.reply.Width, s.reply.Height, s.reply.Info = m.Width, m.Height, describe(res)

	base := picture.Map(res).Base
	colours := make([]byte, 0, 4*m.Width*m.Height)
	var symbols []byte
	for y := range m.Height {
		for x := range m.Width {
			c := base.Colour(x, y)
			if colours = append(colours, c.R, c.G, c.B, c.A); !job.HoldsSymbols(res.Header) {
				continue
			}
			if text := base.Text(x, y); len(text) == 1 {
				symbols = append(symbols, text[0])
			} else {
				symbols = append(symbols, 0)
			}
		}
	}
	s.reply.Layers["base"], s.reply.Layers["symbols"] = colours, symbols
	return nil
}

func describe(res *job.Inspection) *mapInfo {
	const mostValues = 24
	info := &mapInfo{Format: res.Info.Format, Kind: res.Info.Kind, Holds: res.Info.Summary.String(), Choices: []string{}, Joiner: ","}
	switch kind := res.Header.Kind; {
	case kind == mapfile.Occupancy:
		info.Choices = []string{"free", "occupied", "unknown"}
		return info
	case kind == mapfile.Characters:
		info.Joiner = ""
	case kind == mapfile.Picture || kind == mapfile.Palette:
		info.Choices = []string{"dark", "light"}
	}
	if counts := res.Info.Summary.Counts; len(counts) > 0 && len(counts) <= mostValues {
		for _, count := range counts {
			if v := count.Value; !v.Missing && v.Text != "" && !slices.Contains(info.Choices, v.Text) {
				info.Choices = append(info.Choices, v.Text)
			}
		}
	} else if !job.HoldsSymbols(res.Header) {
		info.Choices = append(info.Choices, ">otsu", "<=otsu")
	}
	return info
}

// show gives only the chosen cells, for a question that still lacks its places.
func (s *session) show() error {
	res, err := job.Inspect(s.ctx, s, job.InspectRequest{Request: s.common})
	if err != nil {
		return err
	}
	defer res.Close()
	return s.deliver(answer{
		Result: &res.Result,
		raster: func() (job.Raster, error) { return job.Raster{Source: res.Map}, nil },
		report: func(*report.Printer) error { return nil },
		scene:  func() *render.Scene { return picture.Map(res) },
		layers: func() (err error) {
			open := res.Mask
			if open == nil {
				if open, err = res.Map.DefaultSelector().Mask(nil, res.Map); err != nil {
					return err
				}
			}
			s.addCells(open)
			return nil
		},
	})
}
