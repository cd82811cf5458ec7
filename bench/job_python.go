package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/internal/gen"
)

func init() {
	register(harness.Job{Name: "python-label", Order: 700, Title: "Labels from Python", Run: runPythonLabel,
		About: "`gridflood.label` on an array of bools, with 4 neighbours and one thread. Every side makes a fresh array of 32-bit labels, and all must find the same regions. OpenCV's time is that of its quickest algorithm."})
	register(harness.Job{Name: "python-costs", Order: 710, Title: "Cost fields from Python", Run: runPythonCosts,
		About: "`gridflood.cost_distance` from the centre of smooth terrain with costs from 1 to 100, held as float64, on one thread and into a fresh array. " +
			"scikit-image's time includes building its searcher, as a user's would. dijkstra3d gets the array in the order that it prefers, and charges a diagonal step as a straight one, so Gridflood does too. Cells must agree to 12 digits."})
}

// installGridflood builds the Python package, and is otherwise [pipInstall].
func installGridflood(r *harness.Run, peers ...string) (undo func()) {
	return pipInstall(r, append(peers, "..")...)
}

// pipInstall fetches the newest release of some peers from PyPI. They can be imported,
// ahead of conda's, until the function returned is called.
func pipInstall(r *harness.Run, packages ...string) (undo func()) {
	folder, before := r.Path("packages"), os.Getenv("PYTHONPATH")
	r.Exec(harness.Command{Path: r.Program("python"), Args: append([]string{"-m", "pip", "install", "--quiet", "--no-deps", "--target", folder}, packages...)})
	installed, err := filepath.Glob(filepath.Join(folder, "*.dist-info"))
	r.Check(err)
	for _, info := range installed {
		if name, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(info), ".dist-info"), "-"); name != "gridflood" {
			r.Version(strings.ReplaceAll(name, "_", "-"), version)
		}
	}
	r.Check(os.Setenv("PYTHONPATH", folder))
	return func() { r.Check(os.Setenv("PYTHONPATH", before)) }
}

func runPythonLabel(r *harness.Run) {
	defer installGridflood(r, openCV, cc3d)()
	r.OneThread(func() {
		pythonLabelAt(r, 64, 2, 0)
		pythonLabelAt(r, 512, 4, 1)
		pythonLabelAt(r, r.Side, 6, 1)

		const most = 15 * time.Microsecond
		tiny := r.Python("python_label.py", "ours", harness.Args{"mask": harness.Save(r, maskRecipes()[0].make(r, 4))}).Time
		r.Target("A call from Python, 4×4", "under "+harness.Duration(most), harness.Duration(tiny), tiny < most)
	})
}

func pythonLabelAt(r *harness.Run, side int, overSciPy, overOthers float64) {
	tables := map[string]*harness.Comparison{}
	for _, peer := range []struct {
		function, name string
		target         float64
	}{{"scipy", "SciPy", overSciPy}, {"cc", "connected-components-3d", overOthers}, {"opencv", "OpenCV", overOthers}} {
		tables[peer.function] = r.Compare(harness.Comparison{Title: sized("label from Python and "+peer.name, side), Peer: peer.name, Target: peer.target})
	}
	for _, m := range maskRecipes() {
		if !r.Wants(m.name) || m.grain > side/2 {
			continue
		}
		args := harness.Args{"mask": harness.Save(r, m.make(r, side))}
		ours := r.Python("python_label.py", "ours", args)
		labels := harness.Answer[uint32](r, ours)
		for function, table := range tables {
			peer := r.Python("python_label.py", function, args)
			harness.SameRegions(r, m.name, labels, harness.Answer[uint32](r, peer))
			table.Add(m.name, ours.Time, peer.Time)
		}
	}
}

func runPythonCosts(r *harness.Run) {
	defer installGridflood(r, "dijkstra3d")()
	costs := harness.Save(r, r.Map(gen.Terrain, gen.Options{Seed: 1}))
	type way struct {
		name, rule string
		neighbours int
	}
	compare := func(function, name string, target float64, ways ...way) {
		table := r.Compare(harness.Comparison{Title: sized("cost_distance from Python and "+name, r.Side), Peer: name, Target: target})
		for _, w := range ways {
			if !r.Wants(w.name) {
				continue
			}
			args := harness.Args{"costs": costs, "rule": w.rule, "neighbours": w.neighbours}
			ours := r.Python("python_costs.py", "ours", args)
			peer := r.Python("python_costs.py", function, args)
			harness.Close(r, w.name, harness.Answer[float64](r, ours), harness.Answer[float64](r, peer), 1e-12)
			table.Add(w.name, ours.Time, peer.Time)
		}
	}
	r.OneThread(func() {
		four := way{"4 neighbours, enter", "enter", 4}
		compare("scikit_image", "scikit-image", 20, four, way{"8 neighbours, mean", "mean", 8})
		compare("dijkstra", "dijkstra3d", 8, four, way{"8 neighbours, enter", "enter", 8})
	})
}
