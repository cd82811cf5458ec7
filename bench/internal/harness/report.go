package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/internal/simd"
)

// section is a job's part of the report. Sections are kept in benchmarks.json,
// so that a run of some jobs leaves the others' figures as they are.
type section struct {
	Job, Title, Body  string
	Machine, Versions string
	Outcomes          []outcome
}

// outcome is a line of the targets, and with a Headline one of the opening table too.
type outcome struct {
	What, Target, Measured string
	Met                    bool
	Headline, Peer         string  `json:",omitempty"`
	Goal                   float64 `json:",omitempty"`
	Bars                   []bar   `json:",omitempty"`
}

type bar struct {
	Threads        int
	Speedup, Worst float64
}

func (r *Run) section(job Job) section {
	s := section{Job: job.Name, Title: job.Title, Machine: machine(), Versions: runtime.Version()}
	for _, name := range slices.Sorted(maps.Keys(r.versions)) {
		s.Versions += ", " + name + " " + r.versions[name]
	}
	parts := []string{job.About + "\n"}
	for _, b := range r.blocks {
		if text := b.markdown(); text != "" {
			parts = append(parts, text)
		}
		if c, ok := b.(*Comparison); ok {
			if o, ok := c.outcome(); ok {
				s.Outcomes = append(s.Outcomes, o)
			}
		}
	}
	s.Body, s.Outcomes = strings.Join(parts, "\n"), append(s.Outcomes, r.outcomes...)
	return s
}

func machine() string {
	cpu := procField("/proc/cpuinfo", "model name")
	if runtime.GOOS == "darwin" {
		name, _ := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output()
		cpu = strings.TrimSpace(string(name))
	}
	return fmt.Sprintf("%s, %d logical cores, %s/%s, %s kernels", cmp.Or(cpu, "an unknown CPU"), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, simd.Name())
}

func (s section) markdown() string {
	return fmt.Sprintf("## %s\n\n%s\n<sub>`go run . -jobs %s` on %s; %s.</sub>\n", s.Title, s.Body, s.Job, s.Machine, s.Versions)
}

// publish puts fresh in the place of its job's last section, drops the sections
// of jobs that are gone, and writes the report anew.
func publish(dir string, jobs []Job, fresh section) error {
	store := filepath.Join(dir, "benchmarks.json")
	var kept, sections []section
	data, err := os.ReadFile(store)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", store, err)
	}
	kept = slices.Insert(kept, 0, fresh)
	for _, job := range jobs {
		if i := slices.IndexFunc(kept, func(s section) bool { return s.Job == job.Name }); i >= 0 {
			sections = append(sections, kept[i])
		}
	}
	if data, err = json.MarshalIndent(sections, "", "\t"); err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		replaceFile(store, string(data)+"\n"),
		replaceFile(filepath.Join(dir, "benchmarks.md"), page(sections)),
		replaceFile(filepath.Join(dir, "benchmarks.svg"), chart(sections)),
	)
}

func replaceFile(path, text string) error {
	if err := os.WriteFile(path+".new", []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

const pageLayout = `# Benchmarks

Times faster than each peer, on one thread, with the answers checked. Maps are 4096×4096 unless said. A speed-up is the geometric mean over a job's cases.

%s
![How many times faster Gridflood is than each peer](benchmarks.svg)

## Method

Gridflood and its peers are timed in the same run, on the same input, with the same number of threads. Each time is the best of several. Gridflood's runs from the caller's bytes to the result, through the plain calls; peers get their best settings and reused buffers. Ratios carry over to other machines better than times do. On a shared machine, a single case can move by a third from run to run.

The program in [bench/](../bench/README.md) writes this page. Each section below has one job's cases, and ends with its command, machine and versions.

## Targets

Against a limit, the figure is the worst case.

%s
%s`

func page(sections []section) string {
	headlines := Table{rows: [][]string{{"Job", "Peer", "Speed-up", "Worst case"}}}
	targets := Table{rows: [][]string{{"Job", "Target", "Measured", "Result"}}}
	var bodies []string
	for _, s := range sections {
		for _, o := range s.Outcomes {
			if targets.Row(o.What, o.Target, o.Measured, verdict(o.Met)); o.Headline != "" {
				headlines.Row(o.Headline, o.Peer, Times(o.Bars[0].Speedup), Times(o.Bars[0].Worst))
			}
		}
		bodies = append(bodies, s.markdown())
	}
	return fmt.Sprintf(pageLayout, headlines.markdown(), targets.markdown(), strings.Join(bodies, "\n"))
}
