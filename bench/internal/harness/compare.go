package harness

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Comparison is a table of our times beside a peer's, with their ratios and the
// geometric mean of those. One that has a target also enters the summary.
type Comparison struct {
	Title string
	Peer  string
	// Target, if not 0, is how many times faster we mean to be, in the geometric
	// mean, at each number of threads.
	Target float64
	// Worst adds to Target the least speed-up of any single case.
	Worst float64
	// Headline, with a Target, is the job's name in the opening table and the chart.
	Headline string
	// AtMost, in place of Target, turns the ratio over: each case may take at
	// most so many times the peer's time.
	AtMost float64

	cases   []string
	threads []int
	times   map[caseKey]timePair
}

type caseKey struct {
	name    string
	threads int
}

type timePair struct{ ours, peer time.Duration }

// Compare adds a comparison to the section.
func (r *Run) Compare(c Comparison) *Comparison {
	c.times = map[caseKey]timePair{}
	r.blocks = append(r.blocks, &c)
	return &c
}

// Add records a case under the present number of threads. A peer that threads
// slow down keeps its time on one, since that is then its best setting.
func (c *Comparison) Add(name string, ours, peer time.Duration) {
	threads := runtime.GOMAXPROCS(0)
	if !slices.Contains(c.cases, name) {
		c.cases = append(c.cases, name)
	}
	if !slices.Contains(c.threads, threads) {
		c.threads = append(c.threads, threads)
	}
	if alone, ok := c.times[caseKey{name, 1}]; ok {
		peer = min(peer, alone.peer)
	}
	c.times[caseKey{name, threads}] = timePair{ours, peer}
	fmt.Fprintf(os.Stderr, "  %s, %s, %s: %s against %s\n", c.Title, name, threadsName(threads), Duration(ours), Duration(peer))
}

func threadsName(n int) string {
	if n == 1 {
		return "1 thread"
	}
	return fmt.Sprintf("%d threads", n)
}

func (c *Comparison) ratio(t timePair) float64 {
	if c.AtMost > 0 {
		return Ratio(t.ours, t.peer)
	}
	return Ratio(t.peer, t.ours)
}

// spread sums up the ratios at one number of threads.
func (c *Comparison) spread(threads int) (least, mean, greatest float64) {
	var ratios []float64
	logs := 0.0
	for _, name := range c.cases {
		if t, ok := c.times[caseKey{name, threads}]; ok {
			ratios = append(ratios, c.ratio(t))
			logs += math.Log(c.ratio(t))
		}
	}
	return slices.Min(ratios), math.Exp(logs / float64(len(ratios))), slices.Max(ratios)
}

// outcome returns false if there is no target, or no case.
func (c *Comparison) outcome() (outcome, bool) {
	o := outcome{What: c.Title + ", against " + c.Peer, Met: true, Headline: c.Headline, Peer: c.Peer}
	var measured []string
	for _, threads := range c.threads {
		least, mean, greatest := c.spread(threads)
		if c.AtMost > 0 {
			o.Target = fmt.Sprintf("at most %v× the time", c.AtMost)
			o.Met = o.Met && greatest <= c.AtMost
			measured = append(measured, Times(greatest)+" on "+threadsName(threads))
			continue
		}
		o.Target, o.Goal = fmt.Sprintf("%v× as fast", c.Target), c.Target
		o.Met = o.Met && mean >= c.Target
		o.Bars = append(o.Bars, bar{threads, mean, least})
		text := Times(mean) + " on " + threadsName(threads)
		if c.Worst > 0 {
			o.Target += fmt.Sprintf(", and %v× at worst", c.Worst)
			o.Met = o.Met && least >= c.Worst
			text += " (worst " + Times(least) + ")"
		}
		measured = append(measured, text)
	}
	o.Measured = strings.Join(measured, ", ")
	return o, len(c.cases) > 0 && (c.Target > 0 || c.AtMost > 0)
}

func (c *Comparison) markdown() string {
	if len(c.cases) == 0 {
		return ""
	}
	ratioName := "Speed-up"
	if c.AtMost > 0 {
		ratioName = "Time taken"
	}
	headings, means := []string{"Case"}, []any{"**Geometric mean**"}
	for _, threads := range c.threads {
		_, mean, _ := c.spread(threads)
		headings = append(headings, "Gridflood, "+threadsName(threads), c.Peer, ratioName)
		means = append(means, "", "", "**"+Times(mean)+"**")
	}
	table := Table{c.Title, [][]string{headings}}
	for _, name := range c.cases {
		row := []any{name}
		for _, threads := range c.threads {
			if t, ok := c.times[caseKey{name, threads}]; ok {
				row = append(row, t.ours, t.peer, Times(c.ratio(t)))
			} else {
				row = append(row, "", "", "")
			}
		}
		table.Row(row...)
	}
	if len(c.cases) > 1 {
		table.Row(means...)
	}
	text := table.markdown()
	if o, ok := c.outcome(); ok {
		text += fmt.Sprintf("\nThe target, %s, is %s.\n", o.Target, verdict(o.Met))
	}
	return text
}
