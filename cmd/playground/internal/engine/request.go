package engine

import (
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
)

// Request is a question from the page. Most of its fields are flags of gridflood.
type Request struct {
	// Question is a command, or "open" for what the page needs of a new file.
	Question string
	// Map names a file. Settings say how to read it, as in "page=2,band=1".
	Map, Settings string
	// Problem is that of "solve", or "" to tell it from the input. Case counts from 0.
	Problem string
	Case    int
	// Save is the extension of a file to make in place of the layers.
	Save string

	// Cells and Wall are selectors, of which at most one is set.
	Cells, Wall            string
	Diagonals              bool
	Counts                 []job.Count
	Doors                  []job.Door
	Prices                 []job.Price
	From, To, Hazard, Exit []string
	Pace, Delay            float64

	ByValue, CostValues, Together, Safest bool
}

// settings yields the keys and values of Settings.
func (r *Request) settings(yield func(key, value string) bool) {
	for pair := range strings.SplitSeq(r.Settings, ",") {
		key, value, _ := strings.Cut(pair, "=")
		if key = strings.ToLower(strings.Trim(key, " -")); key != "" && !yield(key, strings.TrimSpace(value)) {
			return
		}
	}
}

// jobRequest returns the part that all questions share.
func (r *Request) jobRequest() (job.Request, error) {
	req := job.Request{Map: job.Input{Name: r.path()}, Limits: job.Limits{MaxMemory: MaxMemory}, Draws: true}
	if r.Diagonals {
		req.Conn = grid.Eight
	}
	if r.Cells != "" {
		req.Select.Cells = &r.Cells
	} else if r.Wall != "" {
		req.Select.Wall = &r.Wall
	}
	if r.Save == "gif" {
		req.Reserve = render.FilmMemory
	}
	for key, value := range r.settings {
		if err := req.Map.Set(key, value); err != nil {
			return req, fmt.Errorf("%s=%s: %w", key, value, err)
		}
	}
	return req, nil
}

func (r *Request) moving() job.Moving { return job.Moving{Prices: r.Prices, CostValues: r.CostValues} }

// path returns a name for the map that cannot pass for a flag.
func (r *Request) path() string {
	if strings.HasPrefix(r.Map, "-") {
		return "./" + r.Map
	}
	return r.Map
}

// command returns the line that asks gridflood the same, for a POSIX shell.
func (r *Request) command() string {
	name := r.path()
	if r.Question == "solve" {
		return "gridflood solve " + quoted(r.Problem) + " " + quoted(name)
	}
	line := "gridflood " + r.Question + " " + quoted(name)
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				line += " " + quoted("--"+flag) + " " + quoted(value)
			}
		}
	}
	turn := func(flag string, on bool) {
		if on {
			line += " --" + flag
		}
	}
	for key, value := range r.settings {
		add(key, value)
	}
	if r.Question == "regions" || r.Question == "fill" || r.Question == "show" {
		add("of", r.Cells)
	} else {
		add("open", r.Cells)
	}
	add("wall", r.Wall)
	add("from", r.From...)
	add("to", r.To...)
	add("hazard", r.Hazard...)
	add("exit", r.Exit...)
	for _, count := range r.Counts {
		add("count", count.Name+"="+count.Cells)
	}
	for _, door := range r.Doors {
		switch {
		case door.Cost != nil:
			add("door", door.Cells+":"+words.Exact(*door.Cost))
		case strings.Contains(door.Cells, ":"):
			add("door", door.Cells+":1")
		default:
			add("door", door.Cells)
		}
	}
	for _, price := range r.Prices {
		add("cost", price.Cells+":"+words.Exact(price.Cost))
	}
	if r.Pace != 0 && r.Pace != 1 {
		add("hazard-pace", words.Exact(r.Pace))
	}
	if r.Delay != 0 {
		add("hazard-delay", words.Exact(r.Delay))
	}
	turn("cost values", r.CostValues)
	turn("by-value", r.ByValue)
	turn("together", r.Together)
	turn("safest", r.Safest)
	turn("conn 8", r.Diagonals)
	return line
}

// quoted returns text as one word of a shell.
func quoted(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/="
	if text != "" && text[0] != '=' && strings.Trim(text, plain) == "" { // zsh expands =name.
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
