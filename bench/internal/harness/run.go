package harness

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/simd"
)

// Run is a job's view of the harness. As with testing.T, trouble ends the job
// at once, so its methods return no errors and belong to the job's goroutine.
type Run struct {
	// Side is the side of a large map: 4096, unless -size says otherwise.
	Side int

	ctx      context.Context
	settings settings
	tools    *toolbox
	dir      string
	files    int
	portable bool
	versions map[string]string
	blocks   []block
	outcomes []outcome
}

type failure struct{ error }

// Check ends the job if err is not nil.
func (r *Run) Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Failf ends the job.
func (r *Run) Failf(format string, args ...any) { r.Check(fmt.Errorf(format, args...)) }

// Context is cancelled by Ctrl-C.
func (r *Run) Context() context.Context { return r.ctx }

// Wants reports whether -cases lets the case of that name run.
func (r *Run) Wants(name string) bool {
	return r.settings.cases == nil || r.settings.cases.MatchString(name)
}

// Scale returns n, shrunk or grown as -size changes the side of a large map.
func (r *Run) Scale(n int) int { return max(n*r.Side/fullSide, 1) }

// Threads yields 1 and then the number of cores. In the loop's body GOMAXPROCS
// is that number, peers and programs are held to it, and a Comparison files
// times under it. Outside such a loop all cores are used.
func (r *Run) Threads() iter.Seq[int] {
	counts := slices.Compact([]int{1, runtime.GOMAXPROCS(0)})
	if r.settings.threads > 0 {
		counts = []int{r.settings.threads}
	}
	return func(yield func(int) bool) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		for _, n := range counts {
			runtime.GOMAXPROCS(n)
			if !yield(n) {
				return
			}
		}
	}
}

// OneThread runs f as in the first round of Threads.
func (r *Run) OneThread(f func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f()
}

// Portably runs f with the vector kernels turned off. Within it, Gridflood
// returns a program built with the purego tag.
func (r *Run) Portably(f func()) {
	defer func(was bool) { r.portable = was }(r.portable)
	r.portable = true
	simd.Portably(f)
}

// Map generates a map. It is Side×Side if o has no size.
func (r *Run) Map(kind gen.Kind, o gen.Options) *grid.Grid[uint8] {
	if o.Width == 0 && o.Height == 0 {
		o.Width, o.Height = r.Side, r.Side
	}
	g, err := kind.Make(o)
	r.Check(err)
	return g
}

// Public returns the path of a public test file, such as "images/feyn.tif".
// Without GRIDFLOOD_TESTDATA it notes in the report that the file was left out.
func (r *Run) Public(name string) (path string, ok bool) {
	dir := os.Getenv("GRIDFLOOD_TESTDATA")
	if dir == "" {
		r.Note("%s was left out, since GRIDFLOOD_TESTDATA was not set.", name)
		return "", false
	}
	return filepath.Join(dir, filepath.FromSlash(name)), true
}

// Path returns a fresh path that ends in name. The file goes when the job ends.
func (r *Run) Path(name string) string {
	r.files++
	return filepath.Join(r.dir, strconv.Itoa(r.files)+"-"+name)
}

// WriteFile writes data to a fresh path that ends in name, and returns that.
func (r *Run) WriteFile(name string, data []byte) string {
	path := r.Path(name)
	r.Check(os.WriteFile(path, data, 0o644))
	return path
}

// Version records a peer's version. Python and CPP do so themselves.
func (r *Run) Version(peer, version string) { r.versions[peer] = version }
