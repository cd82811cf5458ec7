package render

import (
	"image/color"
	"math"
	"sync"
)

// rgb is an opaque colour, 0xRRGGBB.
type rgb uint32

const (
	white      rgb = 0xffffff
	paper      rgb = 0xffffff
	ink        rgb = 0x1f2430
	quietInk   rgb = 0x5f6778
	rule       rgb = 0xc9cdd6
	ground     rgb = 0xf4f2ec
	wallColour rgb = 0x2e3442
	noData     rgb = 0xdfe3ea
	routeRed   rgb = 0xe5194b
	routeBlue  rgb = 0x1f7ae8
	unbounded  rgb = 0xbfe6d4
)

func pack(r, g, b uint32) rgb { return rgb(r<<16 | g<<8 | b) }

func fromNRGBA(c color.NRGBA) rgb { return pack(uint32(c.R), uint32(c.G), uint32(c.B)) }

func (c rgb) split() (r, g, b uint32) { return uint32(c >> 16), uint32(c >> 8 & 255), uint32(c & 255) }

func (c rgb) nrgba() color.NRGBA { return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255} }

func (c rgb) luma() int {
	r, g, b := c.split()
	return int(77*r+150*g+29*b) >> 8
}

// mix moves c toward other by weight/255.
func (c rgb) mix(other rgb, weight uint8) rgb {
	r0, g0, b0 := c.split()
	r1, g1, b1 := other.split()
	w := uint32(weight)
	return pack((r0*(255-w)+r1*w+127)/255, (g0*(255-w)+g1*w+127)/255, (b0*(255-w)+b1*w+127)/255)
}

// distance is the square of the distance between two colours.
func (c rgb) distance(other rgb) int {
	r0, g0, b0 := c.split()
	r1, g1, b1 := other.split()
	r, g, b := int(r0)-int(r1), int(g0)-int(g1), int(b0)-int(b1)
	return r*r + g*g + b*b
}

// lettering returns a colour for text that can be read on c.
func (c rgb) lettering() rgb {
	if c.luma() < 135 {
		return white
	}
	return ink
}

// toned takes black to ink and white to ground, so that a map stands out from
// the page and stays behind the layers.
func (c rgb) toned() rgb {
	r, g, b := c.split()
	r0, g0, b0 := ink.split()
	r1, g1, b1 := ground.split()
	return pack(r0+(r1-r0)*r/255, g0+(g1-g0)*g/255, b0+(b1-b0)*b/255)
}

// A ramp is a list of evenly spaced colours. Lightness runs one way along each,
// so it can be read in grey and with any colour blindness.
type ramp []rgb

var (
	// distanceRamp follows viridis, without the end that is as dark as a wall.
	distanceRamp = ramp{0xfde725, 0xb5de2b, 0x6ece58, 0x35b779, 0x1f9e89, 0x26828e, 0x31688e, 0x41549f, 0x6238a8}
	safeRamp     = ramp{0xd3e6f5, 0x92c0e2, 0x5596cc, 0x2a69ad}
	lateRamp     = ramp{0xfdd49a, 0xf7a850, 0xdd7a1c, 0xad5209}
	arrivalRamp  = ramp{0xd9541e, 0xf28a30, 0xfbb95b, 0xfddc9a, 0xfdf0d0}
	costRamp     = ramp{0xfbf8e8, 0xe3ddb0, 0xb7bf8a, 0x829c79, 0x577670}
	shadeRamp    = ramp{0x1d3557, 0x2f6379, 0x5c9186, 0xa3b98f, 0xdfd796, 0xfff6c2}
)

// at returns the colour at t, from 0 to 1.
func (r ramp) at(t float64) rgb {
	if !(t > 0) {
		return r[0]
	}
	position := min(t, 1) * float64(len(r)-1)
	i := min(int(position), len(r)-2)
	return r[i].mix(r[i+1], uint8((position-float64(i))*255+0.5))
}

// Shade returns a colour for a map of measurements, from dark at 0 to light at 1.
func Shade(t float64) color.NRGBA { return shadeRamp.at(t).nrgba() }

// Distinct returns the i-th of a series of colours that are easy to tell apart,
// for a map of classes. It counts from 0.
func Distinct(i int) color.NRGBA { return regionColour(uint32(i) + 1).nrgba() }

// regionColours has a prime length, so that labels a row apart on a regular map
// seldom share a colour. It is filled on first use, to keep start-up short.
var regionColours struct {
	once  sync.Once
	table [211]rgb
}

func regionColour(label uint32) rgb {
	regionColours.once.Do(fillRegionColours)
	return regionColours.table[(label-1)%uint32(len(regionColours.table))]
}

// fillRegionColours starts with chosen colours, and goes on round the hues by the
// golden angle at three lightnesses. None is near black, white or grey.
func fillRegionColours() {
	p := &regionColours.table
	chosen := copy(p[:], []rgb{
		0x4f9de0, 0xf5a53a, 0x4dbd8f, 0xe8688a, 0x9d82dd, 0xecd653,
		0x5fd0dc, 0xd9744a, 0xa3cf5b, 0xe9a3d6, 0x6478d3, 0x2e9599,
	})
	for i := chosen; i < len(p); i++ {
		p[i] = oklch(0.64+0.09*float64(i%3), 0.135, float64(i)*math.Pi*(3-math.Sqrt(5)))
	}
}

// oklch converts from the Oklab space, where equal steps look equal.
func oklch(lightness, chroma, hue float64) rgb {
	a, b := chroma*math.Cos(hue), chroma*math.Sin(hue)
	l := math.Pow(lightness+0.3963377774*a+0.2158037573*b, 3)
	m := math.Pow(lightness-0.1055613458*a-0.0638541728*b, 3)
	s := math.Pow(lightness-0.0894841775*a-1.2914855480*b, 3)
	encode := func(linear float64) uint32 {
		return uint32(255*math.Pow(min(max(linear, 0), 1), 1/2.2) + 0.5)
	}
	return pack(
		encode(4.0767416621*l-3.3077115913*m+0.2309699292*s),
		encode(-1.2684380046*l+2.6097574011*m-0.3413193965*s),
		encode(-0.0041960863*l-0.7034186147*m+1.7076147010*s))
}

type shape int

const (
	patch shape = iota // no marker: the cells are painted
	disc
	diamond
	triangle
	square
	line
	bar // of a scale
)

type look struct {
	colour rgb
	symbol string
	shape  shape
}

// Markers differ in shape as well as in colour.
var looks = [...]look{
	Wall:    {wallColour, "#", patch},
	Hole:    {0xf5a53a, "+", patch},
	Door:    {0xe5194b, "D", patch},
	Shut:    {0xc4ad8a, "=", patch},
	Won:     {0x8fc3ee, "+", patch},
	Lost:    {0xf6b66b, "-", patch},
	Source:  {0x1668dc, "S", disc},
	Goal:    {0xc4169c, "G", diamond},
	Person:  {0x1668dc, "P", disc},
	Trapped: {0x6b2fa8, "X", diamond},
	Hazard:  {0xc41e12, "F", triangle},
	Exit:    {0x0c9f5b, "E", square},
	Link:    {0x0b7f8c, "L", diamond},
}
