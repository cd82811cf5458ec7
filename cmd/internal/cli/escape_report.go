package cli

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/grid"
)

type marginCounts struct {
	Safe    int64 `json:"safe"`
	TooLate int64 `json:"too_late"`
	CutOff  int64 `json:"cut_off"`
}

func countMargins(margins *grid.Grid[float64]) (c marginCounts) {
	for _, margin := range margins.Cells {
		switch {
		case margin > 0:
			c.Safe++
		case math.IsInf(margin, -1):
			c.CutOff++
		case margin <= 0: // and not NaN
			c.TooLate++
		}
	}
	return c
}

func (c marginCounts) String() string {
	return fmt.Sprintf("%s safe, %d too late, %d cut off", counted(c.Safe, "cell"), c.TooLate, c.CutOff)
}

// outcome is how one person fares.
type outcome struct {
	At    [2]int `json:"at"`
	Found bool   `json:"found"`
	*gotOut
	Reason string   `json:"reason,omitempty"`
	LateBy *float64 `json:"late_by,omitempty"`
}

type gotOut struct {
	Time   float64  `json:"time"`
	Margin *float64 `json:"margin"` // nil if unbounded
}

type personReport struct {
	outcome
	Route [][2]int     `json:"route,omitempty"`
	World *personWorld `json:"world,omitempty"`
}

type personWorld struct {
	At    [2]float64   `json:"at"`
	Route [][2]float64 `json:"route,omitempty"`
}

func (j *escapeJob) outcome(person int) outcome {
	r := j.routes[person]
	o := outcome{At: pair(j.people[person]), Found: r.Found}
	switch {
	case math.IsInf(r.Margin, 1):
		o.gotOut = &gotOut{Time: r.Time}
	case r.Found:
		o.gotOut = &gotOut{r.Time, &r.Margin}
	case math.IsInf(r.Margin, -1):
		o.Reason = "cut off"
	default:
		o.Reason, o.LateBy = "too late", new(math.Abs(r.Margin))
	}
	return o
}

func (j *escapeJob) summary(cells marginCounts) string {
	switch saved := j.saved(); {
	case len(j.people) == 0:
		return cells.String()
	case len(j.people) > 1:
		return fmt.Sprintf("%d of %d people get out", saved, len(j.people))
	case saved == 1:
		return "the person gets out"
	}
	return "the person cannot get out"
}

func (s *session) printEscape(j *escapeJob, cells marginCounts) error {
	switch {
	case j.f.json:
		return s.printEscapeJSON(j, cells)
	case j.f.csv:
		return s.printEscapeCSV(j, cells)
	}
	s.printTerrain(j.terrain)
	if len(j.people) > 0 {
		s.printf("%s\n", j.summary(cells))
		s.printFirstRows([]string{"at", "time", "margin", "leaves at"}, len(j.people), j.rowForPeople)
	}
	s.printf("%s\n", cells)
	s.printFourNote(j.terrain)
	return nil
}

func (j *escapeJob) rowForPeople(person int) []string {
	r, at := j.routes[person], j.position(j.people[person])
	margin := rounded(r.Margin)
	if math.IsInf(r.Margin, 1) {
		margin = "unbounded"
	} else if math.IsInf(r.Margin, -1) {
		margin = ""
	}
	if !r.Found {
		return []string{at, j.outcome(person).Reason, margin}
	}
	path := r.Path()
	return []string{at, rounded(r.Time), margin, j.position(path[len(path)-1])}
}

// printEscapeJSON takes one person at a time: a crowd's routes could fill the memory.
func (s *session) printEscapeJSON(j *escapeJob, cells marginCounts) error {
	write := func(before string, value any) error {
		text, err := json.Marshal(value)
		s.printf("%s%s", before, text)
		return errors.Join(err, s.ctx.Err())
	}
	if err := write(`{"cells":`, cells); err != nil {
		return err
	}
	s.printf(`,"people":[`)
	for i, r := range j.routes {
		path := r.Path()
		report := personReport{outcome: j.outcome(i), Route: pairs(path)}
		if j.world != nil {
			report.World = &personWorld{worldPair(j.world, j.people[i]), worldPairs(j.world, path)}
		}
		if err := write(","[:min(i, 1)], report); err != nil {
			return err
		}
	}
	s.printf("]}\n")
	return nil
}

// printEscapeCSV too takes one person at a time.
func (s *session) printEscapeCSV(j *escapeJob, cells marginCounts) error {
	if len(j.people) == 0 {
		return s.printCSV([]string{"safe", "too_late", "cut_off"}, []string{fmt.Sprint(cells.Safe), fmt.Sprint(cells.TooLate), fmt.Sprint(cells.CutOff)})
	}
	w := csv.NewWriter(s.out)
	if err := w.Write(j.withWorld([]string{"x", "y", "found", "time", "margin", "reason", "late_by"}, "world_x", "world_y")); err != nil {
		return err
	}
	for i, p := range j.people {
		var time, margin, lateBy string
		o := j.outcome(i)
		if o.Found {
			time, margin = exact(o.Time), "inf"
		}
		if o.Found && o.Margin != nil {
			margin = exact(*o.Margin)
		}
		if o.LateBy != nil {
			lateBy = exact(*o.LateBy)
		}
		row := j.withWorld(append(cellFields(p), strconv.FormatBool(o.Found), time, margin, o.Reason, lateBy), j.worldFields(p)...)
		if err := cmp.Or(w.Write(row), s.ctx.Err()); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}
