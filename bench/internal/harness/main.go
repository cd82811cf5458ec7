// Package harness is all that the benchmark's jobs share: peers, timing, and
// the report.
package harness

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Job is one section of the report.
type Job struct {
	Name  string // for -jobs
	Order int    // the section's place in the report
	Title string
	About string // a paragraph on what is timed, and how the answers are compared
	// Packages are the conda-forge packages that it needs beyond basePackages.
	Packages []string
	Run      func(r *Run)
}

const fullSide = 4096

// settings are the flags.
type settings struct {
	jobs, env, out string
	cases          *regexp.Regexp
	side, threads  int
	list           bool
}

func parseFlags(args []string) (settings, error) {
	var s settings
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.StringVar(&s.jobs, "jobs", "", "run only these jobs: `names` with commas")
	flags.BoolVar(&s.list, "list", false, "list the jobs")
	flags.StringVar(&s.env, "env", os.Getenv("GRIDFLOOD_BENCH_ENV"), "take the Python peers from this conda environment `folder` and install nothing")
	flags.StringVar(&s.out, "out", "", "write the report into this `folder` (default ../docs; none with -size, -threads or -cases)")
	flags.IntVar(&s.side, "size", fullSide, "the `side` of the large maps")
	flags.IntVar(&s.threads, "threads", 0, "use only this `number` of threads (default 1, then all)")
	flags.Func("cases", "run only the cases whose names match this `regexp`", func(pattern string) (err error) {
		s.cases, err = regexp.Compile(pattern)
		return err
	})
	switch err := flags.Parse(args); {
	case err != nil:
		return s, err
	case flags.NArg() > 0:
		return s, fmt.Errorf("unexpected argument %q; jobs are picked with -jobs", flags.Arg(0))
	case s.side < 64 || s.threads < 0:
		return s, errors.New("-size must be at least 64, and -threads at least 1")
	}
	if s.out == "" && s.side == fullSide && s.threads == 0 && s.cases == nil {
		s.out = filepath.Join("..", "docs")
	}
	return s, nil
}

// Main runs the benchmark and returns its exit status. A missed target is a
// result; a wrong answer or a broken peer is a failure.
func Main(jobs []Job, args []string) int {
	if len(args) > 1 && args[0] == launchArgument {
		return launch(args[1], args[2:])
	}
	s, err := parseFlags(args)
	if err == nil {
		err = runJobs(jobs, s)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		return 1
	}
	return 0
}

func runJobs(jobs []Job, s settings) error {
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Name, b.Name)) })
	picked, err := pick(jobs, s.jobs)
	if err != nil {
		return err
	}
	if s.list {
		for _, job := range picked {
			fmt.Printf("%-14s %s\n", job.Name, job.Title)
		}
		return nil
	}
	if _, err := os.Stat(peersFolder); err != nil {
		return fmt.Errorf("run this in the folder bench: %w", err)
	}
	scratch, err := os.MkdirTemp("", "gridflood-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.

	tools := newToolbox(scratch, s.env, jobs)
	var failures []error
	for _, job := range picked {
		start := time.Now()
		result, err := runJob(ctx, job, s, tools)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s failed\n", job.Name)
			failures = append(failures, fmt.Errorf("%s: %w", job.Name, err))
			continue
		}
		fmt.Println(result.markdown())
		fmt.Fprintf(os.Stderr, "%s took %s\n", job.Name, Duration(time.Since(start)))
		if s.out != "" {
			failures = append(failures, publish(s.out, jobs, result))
		}
	}
	return errors.Join(failures...)
}

func pick(jobs []Job, names string) ([]Job, error) {
	if names == "" {
		return jobs, nil
	}
	var picked []Job
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(jobs, func(job Job) bool { return job.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no job is named %q; -list shows them", name)
		}
		picked = append(picked, jobs[i])
	}
	return picked, nil
}

func runJob(ctx context.Context, job Job, s settings, tools *toolbox) (result section, err error) {
	dir, err := os.MkdirTemp(tools.scratch, "job-")
	if err != nil {
		return section{}, err
	}
	defer os.RemoveAll(dir)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(s.threads))
	defer func() {
		if p := recover(); p != nil {
			f, ok := p.(failure)
			if !ok {
				panic(p)
			}
			err = f.error
		}
	}()
	r := &Run{Side: s.side, ctx: ctx, settings: s, tools: tools, dir: dir, versions: map[string]string{}}
	job.Run(r)
	return r.section(job), nil
}
