package render

import (
	"bufio"
	"fmt"

	"github.com/rivo/uniseg"
)

// unset is the terminal's own colour.
const unset rgb = 1 << 24

// A printer writes escape codes only when a colour changes.
type printer struct {
	*bufio.Writer
	colours    Colours
	fore, back rgb
}

func (p *printer) setColours(fore, back rgb) {
	if fore == unset && p.fore != unset || back == unset && p.back != unset {
		p.WriteString("\x1b[0m")
		p.fore, p.back = unset, unset
	}
	if fore != p.fore {
		p.code(38, fore)
	}
	if back != p.back {
		p.code(48, back)
	}
	p.fore, p.back = fore, back
}

func (p *printer) code(plane int, c rgb) {
	if p.colours == Colours256 {
		fmt.Fprintf(p, "\x1b[%d;5;%dm", plane, nearestOf256(c))
		return
	}
	r, g, b := c.split()
	fmt.Fprintf(p, "\x1b[%d;2;%d;%d;%dm", plane, r, g, b)
}

func (p *printer) endLine() {
	p.setColours(unset, unset)
	p.WriteByte('\n')
}

// nearestOf256 picks from xterm's cube of 6×6×6 colours and its 24 greys. The
// first 16 colours are left alone, since every theme changes them.
func nearestOf256(c rgb) uint32 {
	levels := [6]uint32{0, 95, 135, 175, 215, 255}
	nearest := func(channel uint32) (i uint32) {
		for i < 5 && 2*channel > levels[i]+levels[i+1] {
			i++
		}
		return i
	}
	red, green, blue := c.split()
	r, g, b := nearest(red), nearest(green), nearest(blue)
	grey := min((max((red+green+blue)/3, 3)-3)/10, 23)
	if level := 8 + 10*grey; c.distance(pack(level, level, level)) < c.distance(pack(levels[r], levels[g], levels[b])) {
		return 232 + grey
	}
	return 16 + 36*r + 6*g + b
}

func (p *printer) legend(v *view, columns int) {
	used := 0
	makeRoom := func(width int) {
		if used > 0 && used+3+width > columns {
			p.endLine()
			used = 0
		} else if used > 0 {
			p.WriteString("   ")
			used += 3
		}
		used += width
	}
	for _, e := range v.legend() {
		if p.colours == NoColour {
			if e.symbol != "" {
				text := e.symbol + " " + e.name
				makeRoom(uniseg.StringWidth(text))
				p.WriteString(text)
			}
			continue
		}
		before, after, sample, colours := "", " "+e.name, "  ", e.colours
		switch {
		case e.isRamp():
			before, after, sample, colours = e.name+" "+e.low+" ", " "+e.high, " ", nil
			for i := 0; i < len(e.colours); i += 2 {
				colours = append(colours, e.colours[i])
			}
		case len(colours) > 1:
			sample = " "
		}
		makeRoom(uniseg.StringWidth(before+after) + len(sample)*len(colours))
		p.WriteString(before)
		for _, c := range colours {
			p.setColours(p.fore, c)
			p.WriteString(sample)
		}
		p.setColours(unset, unset)
		p.WriteString(after)
	}
	if v.step > 1 || v.halved && p.colours == NoColour {
		note := fmt.Sprintf("(a character is %d×%d cells)", v.step, 2*v.step)
		makeRoom(uniseg.StringWidth(note))
		p.WriteString(note)
	}
	if used > 0 {
		p.endLine()
	}
}
