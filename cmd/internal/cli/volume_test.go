package cli

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

// cuboid is a volume of small numbers.
type cuboid struct {
	width, height, depth int
	cells                []uint8
}

// npy returns the file as a pipe would.
func (c cuboid) npy() io.Reader {
	header := fmt.Sprintf("{'descr':'|u1','fortran_order':False,'shape':(%d,%d,%d)}\n", c.depth, c.height, c.width)
	return io.MultiReader(strings.NewReader("\x93NUMPY\x01\x00"+string(rune(len(header)))+"\x00"+header), bytes.NewReader(c.cells))
}

// flood numbers the regions of equal classes but 0, and notes which reach the border.
func (c cuboid) flood(neighbours int, class func(uint8) uint8) (labels []float64, leaks map[float64]bool) {
	labels, leaks = make([]float64, len(c.cells)), map[float64]bool{}
	reach, count := map[int]int{6: 1, 18: 2, 26: 3}[neighbours], 0.0
	for first, value := range c.cells {
		if labels[first] != 0 || class(value) == 0 {
			continue
		}
		count++
		labels[first] = count
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			for step := range 27 {
				dx, dy, dz := step%3-1, step/3%3-1, step/9-1
				x, y, z := queue[0]%c.width+dx, queue[0]/c.width%c.height+dy, queue[0]/c.width/c.height+dz
				switch next := (z*c.height+y)*c.width + x; {
				case dx*dx+dy*dy+dz*dz > reach:
				case min(x, y, z) < 0 || x == c.width || y == c.height || z == c.depth:
					leaks[count] = true
				case labels[next] == 0 && class(c.cells[next]) == class(value):
					labels[next], queue = count, append(queue, next)
				}
			}
		}
	}
	return labels, leaks
}

// A small --max-memory sends what is kept to temporary files, and makes the second
// pass read the pipe's copy.
func TestVolumesAgreeWithAFloodFill(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	for i, size := range [][3]int{{1, 1, 1}, {1, 1, 70}, {129, 1, 3}, {1, 9, 5}, {63, 5, 4}, {64, 7, 2}, {65, 20, 60}} {
		c := cuboid{size[0], size[1], size[2], make([]uint8, size[0]*size[1]*size[2])}
		for i := range c.cells {
			c.cells[i] = uint8(rng.IntN(7))
		}
		for j, neighbours := range []int{6, 18, 26} {
			masked, _ := c.flood(neighbours, func(v uint8) uint8 { return v / 6 })
			byValue, _ := c.flood(neighbours, func(v uint8) uint8 { return v })
			filled, leaks := c.flood(neighbours, func(v uint8) uint8 { return 1 - min(v, 1) })
			for i, gap := range filled {
				if filled[i] = float64(c.cells[i]); gap != 0 && !leaks[gap] {
					filled[i] = 9
				}
			}
			output := filepath.Join(dir, "out"+[]string{".tif", ".npy", ".nii.gz"}[(i+j)%3])
			for command, want := range map[string][]float64{"regions --of 6": masked, "regions --by-value": byValue, "fill --with 9": filled} {
				var reports []string
				for _, limits := range []string{"--workers 1", "--workers 3 --max-memory 400kB"} {
					args := append(strings.Fields(fmt.Sprint(command, " - --json --conn ", neighbours, " ", limits)), "-o", output)
					stdout, stderr, status := runInProcess(t.Context(), c.npy(), args...)
					written, err := mapfile.ReadFile(output, mapfile.Options{Volume: true})
					if status != 0 || err != nil {
						t.Fatalf("%v, %v: status %d, %v, %s", size, args, status, err, stderr)
					}
					if reports = append(reports, stdout); written.Depth != c.depth || !slices.Equal(written.Float64(nil).Cells, want) || stdout != reports[0] {
						t.Errorf("%v, %v: the answer differs", size, args)
					}
				}
			}
		}
	}
}

func TestAVolumeOfMoreRegionsThan16BitsNumber(t *testing.T) {
	c, output := cuboid{51, 51, 51, make([]uint8, 51*51*51)}, filepath.Join(t.TempDir(), "labels.nii")
	for i := 0; i < len(c.cells); i += 2 {
		c.cells[i] = 1
	}
	stdout, stderr, _ := runInProcess(t.Context(), c.npy(), "regions", "-", "--volume", "--summary", "-o", output)
	labels, err := mapfile.ReadFile(output, mapfile.Options{})
	if err != nil || !strings.Contains(stdout, "66326 regions") || labels.At(50, 51*51-1).String() != "66326" {
		t.Error(err, stdout, stderr)
	}
}
