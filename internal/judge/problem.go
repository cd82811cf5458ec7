// Package judge reads and writes the inputs of the four contest problems, in
// the layouts of the judges that set them. It solves nothing.
package judge

import (
	"fmt"
	"strings"
)

// Kind is one of the four problems, whatever its layout.
type Kind uint8

// The four problems.
const (
	Sheep Kind = iota
	Surrounded
	Jailbreak
	Fire
)

// Cell is the part that a cell plays, whichever character a judge gives it.
type Cell uint8

// Every problem has floor and walls, and all but surrounded add two more cells.
const (
	Floor Cell = iota // O in surrounded
	Wall              // X in surrounded
	Hero              // a sheep, a prisoner, the person
	Foe               // a wolf, a door, a fire
)

// Problem is a problem as one judge sets it.
type Problem struct {
	Name             string
	Kind             Kind
	MinSide, MaxSide int
	// Counted inputs start with their number of cases. MaxCases is 0 if that has no limit.
	Counted  bool
	MaxCases int
	// Heroes is the number of Hero cells that a map must have, or 0 for any.
	Heroes int

	number     string
	widthFirst bool
	// symbols lists each Cell's characters; the first is this judge's own.
	symbols [4]string
	// general problems take the other judges' layouts without a warning.
	general bool
}

var (
	fire = Problem{Name: "fire", number: "4179", Kind: Fire, MinSide: 1, MaxSide: 1000, Heroes: 1,
		symbols: [4]string{".", "#", "J", "F"}, general: true}
	fireUVa = Problem{Name: "fire-uva", number: "11624", Kind: Fire, MinSide: 1, MaxSide: 1000, Heroes: 1,
		symbols: [4]string{".", "#", "J", "F"}, Counted: true}
	fireBAPC = Problem{Name: "fire-bapc", number: "5427", Kind: Fire, MinSide: 1, MaxSide: 1000, Heroes: 1,
		symbols: [4]string{".", "#", "@", "*"}, Counted: true, widthFirst: true}
)

// Problems returns every layout of every problem.
func Problems() []Problem {
	return []Problem{
		{Name: "sheep", number: "3184", Kind: Sheep, MinSide: 3, MaxSide: 250,
			symbols: [4]string{".", "#", "ok", "v"}, general: true},
		{Name: "3187", number: "3187", Kind: Sheep, MinSide: 3, MaxSide: 250,
			symbols: [4]string{".", "#", "ko", "v"}},
		{Name: "surrounded", number: "130", Kind: Surrounded, MinSide: 1, MaxSide: 200,
			symbols: [4]string{"O", "X"}},
		{Name: "jailbreak", number: "9376", Kind: Jailbreak, MinSide: 2, MaxSide: 100, Heroes: 2,
			symbols: [4]string{".", "*", "$", "#"}, Counted: true, MaxCases: 100},
		fire, fireUVa, fireBAPC,
	}
}

// Lookup finds a problem by its name or its number. A number stands for that
// judge's layout alone.
func Lookup(name string) (Problem, error) {
	var known []string
	for _, p := range Problems() {
		switch {
		case strings.EqualFold(name, p.Name):
			return p, nil
		case name == p.number:
			p.general = false
			return p, nil
		case p.Name == p.number:
			known = append(known, p.Name)
		default:
			known = append(known, p.Name+" ("+p.number+")")
		}
	}
	return Problem{}, fmt.Errorf("unknown problem %q: the problems are %s", name, strings.Join(known, ", "))
}

// Symbol returns the character in which the judge writes c.
func (p Problem) Symbol(c Cell) byte { return p.symbols[c][0] }

// alphabet returns every character that a map may hold.
func (p Problem) alphabet() string { return strings.Join(p.symbols[:], "") }
