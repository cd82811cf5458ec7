package job

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job/tables"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel"
)

// Link joins two positions, which are in the map's units with Request.World.
type Link = tables.Link

// ParseLink reads X1,Y1,X2,Y2[:COST].
func ParseLink(text string) (link Link, err error) {
	ends, cost, priced := strings.Cut(text, ":")
	numbers := strings.Split(ends, ",")
	var fromOK, toOK bool
	if len(numbers) == 4 {
		link.From[0], link.From[1], fromOK = parsePosition(numbers[0] + "," + numbers[1])
		link.To[0], link.To[1], toOK = parsePosition(numbers[2] + "," + numbers[3])
	}
	if link.Cost = 1; priced {
		link.Cost, err = strconv.ParseFloat(strings.TrimSpace(cost), 64)
	}
	if !fromOK || !toOK || err != nil {
		return link, errors.New("it must be two positions, and perhaps a colon and a cost, as in 3,4,20,4 or 3,4,20,4:12")
	}
	return link, checkLinkCost(link.Cost)
}

func checkLinkCost(cost float64) error {
	if !(cost >= 0 && cost <= moves.MostLinkCost) {
		return fmt.Errorf("the cost, %v, is not a number from 0 to %v", cost, moves.MostLinkCost)
	}
	return nil
}

// HasLinks reports whether any are given.
func (m *Moving) HasLinks() bool { return len(m.Links)+len(m.LinkFiles) > 0 }

// readLinks gives the options their links, whose ends must be open.
func (t *Terrain) readLinks() error {
	for _, l := range t.Moving.Links {
		given := fmt.Sprintf("%s: --link %s,%s", t.Map.Name, positionText(l.From), positionText(l.To))
		if err := t.addLinks([]Link{l}, func(Link) string { return given }); err != nil {
			return err
		}
	}
	for _, file := range t.Moving.LinkFiles {
		given := "--links " + displayName(file)
		data, err := t.run.readText(file, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
		links, unread, err := tables.ParseLinks(data)
		if err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
		if len(unread) > 0 {
			t.run.warnf("%s: no column is named cost, so every link costs 1, whatever %.40q holds", given, unread[len(unread)-1])
		}
		if err := t.addLinks(links, func(l Link) string { return fmt.Sprintf("%s: line %d", given, l.Line) }); err != nil {
			return err
		}
	}
	return nil
}

func positionText(at [2]float64) string { return joined(at[:], words.Exact) }

// addLinks finds the cells of some links. where names one in a message.
func (t *Terrain) addLinks(links []Link, where func(Link) string) error {
	const linkBytes = 160 // in the options, and in linked
	if err := t.run.takeEach(int64(len(links)), "link", linkBytes, 0); err != nil {
		return err
	}
	if t.linked == nil {
		t.linked = map[[2]image.Point]bool{}
	}
	p, warned := t.places(), false
	for _, l := range links {
		from, fromErr := p.cellAt(l.From[0], l.From[1])
		to, toErr := p.cellAt(l.To[0], l.To[1])
		end := l.From
		if fromErr == nil {
			end = l.To
		}
		if err := cmp.Or(fromErr, toErr); err != nil {
			return fmt.Errorf("%s: the end %s: %w", where(l), positionText(end), err)
		}
		if err := checkLinkCost(l.Cost); err != nil {
			return fmt.Errorf("%s: %w", where(l), err)
		}
		if from == to && !warned {
			t.run.warnf("%s: both ends are in the cell %d,%d, so the link does nothing", where(l), to.X, to.Y)
			warned = true
		}
		t.options.Links, t.linked[[2]image.Point{from, to}] = append(t.options.Links, travel.Link{From: from, To: to, Cost: l.Cost}), true
	}
	return nil
}

// Links returns the links between cells.
func (t *Terrain) Links() []travel.Link { return t.options.Links }

// IsLink reports whether a route that goes from one cell to another next has taken a link.
// One between cells that share a side passes for a step.
func (t *Terrain) IsLink(from, to image.Point) bool {
	d := to.Sub(from)
	return d.X*d.X+d.Y*d.Y > 1 && (t.linked[[2]image.Point{from, to}] || t.linked[[2]image.Point{to, from}])
}

// linksAreSteps reports whether every link costs 1.
func (t *Terrain) linksAreSteps() bool {
	return !slices.ContainsFunc(t.options.Links, func(l travel.Link) bool { return l.Cost != 1 })
}
