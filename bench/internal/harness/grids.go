package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
)

// Grids pass to and from peers as files: a line such as "640 480 uint8", then
// the cells in this machine's byte order.

func bytesOf[T grid.Number](cells []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*int(unsafe.Sizeof(cells[0])))
}

// Save writes g where a peer can load it, and returns the path.
func Save[T grid.Number](r *Run, g *grid.Grid[T]) string {
	file, err := os.Create(r.Path("input.grid"))
	r.Check(err)
	w := bufio.NewWriterSize(file, 1<<20)
	fmt.Fprintln(w, g.Width, g.Height, reflect.TypeFor[T]().Kind())
	for y := range g.Height {
		w.Write(bytesOf(g.Row(y))) // Flush reports any error.
	}
	r.Check(errors.Join(w.Flush(), file.Close()))
	return file.Name()
}

// Answer returns the grid that a peer gave as its answer, whose cells must be
// of type T. It can be taken once, since the file is then removed.
func Answer[T grid.Number](r *Run, p Peer) *grid.Grid[T] {
	file, err := os.Open(p.answer)
	r.Check(err)
	defer os.Remove(p.answer)
	defer file.Close()
	in := bufio.NewReader(file)
	var width, height int
	var kind string
	_, err = fmt.Fscanln(in, &width, &height, &kind)
	r.Check(err)
	if want := reflect.TypeFor[T]().Kind().String(); kind != want {
		r.Failf("the peer answered with %s, not %s", kind, want)
	}
	g := grid.New[T](width, height)
	r.Check(g.Validate())
	_, err = io.ReadFull(in, bytesOf(g.Cells))
	r.Check(err)
	return g
}

// Same ends the job unless the grids are equal.
func Same[T grid.Number](r *Run, what string, ours, theirs *grid.Grid[T]) {
	Close(r, what, ours, theirs, 0)
}

// Close ends the job unless each pair of cells is equal, both NaN, or finite and
// within the relative tolerance.
func Close[T grid.Number](r *Run, what string, ours, theirs *grid.Grid[T], tolerance float64) {
	agree(r, what, ours, theirs, func(a, b T) bool {
		x, y := float64(a), float64(b)
		return a == b || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) < tolerance*min(math.Abs(x), math.Abs(y))
	})
}

// SameRegions ends the job unless two label images differ only in how they
// number their regions.
func SameRegions(r *Run, what string, ours, theirs *grid.Grid[uint32]) {
	toTheirs, toOurs := make([]uint32, len(ours.Cells)+1), make([]uint32, len(ours.Cells)+1)
	agree(r, what, ours, theirs, func(a, b uint32) bool {
		if a == 0 || b == 0 || int(max(a, b)) >= len(toOurs) {
			return a == 0 && b == 0
		}
		if toTheirs[a] == 0 && toOurs[b] == 0 {
			toTheirs[a], toOurs[b] = b, a
		}
		return toTheirs[a] == b
	})
}

func agree[T any](r *Run, what string, ours, theirs *grid.Grid[T], match func(a, b T) bool) {
	if ours.Width != theirs.Width || ours.Height != theirs.Height {
		r.Failf("%s: our answer is %d×%d, the peer's %d×%d", what, ours.Width, ours.Height, theirs.Width, theirs.Height)
	}
	for y := range ours.Height {
		for x, b := range theirs.Row(y) {
			if a := ours.Cells[y*ours.Stride+x]; !match(a, b) {
				r.Failf("%s: at %d,%d we have %v, the peer %v", what, x, y, a, b)
			}
		}
	}
}
