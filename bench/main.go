// Bench times Gridflood beside its peers and writes docs/benchmarks.md.
// README.md says how to run it and how to add a job.
package main

import (
	"os"

	"github.com/gridflood/gridflood/bench/internal/harness"
)

// jobs is filled by the job_*.go files.
var jobs []harness.Job

func register(job harness.Job) { jobs = append(jobs, job) }

func main() { os.Exit(harness.Main(jobs, os.Args[1:])) }
