// Package parallel shares numbered tasks among goroutines.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// Workers resolves a Workers option, in which 0 stands for all cores. More workers
// than cores would only take memory, so it grants no more, except that a few are
// always to be had: tests need them on any machine.
func Workers(option int) int {
	const few = 8
	cores := runtime.GOMAXPROCS(0)
	if option > 0 {
		return min(option, max(cores, few))
	}
	return cores
}

// Split returns the bounds of the i-th of parts nearly equal pieces of [0, n).
func Split(n, parts, i int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

// Job is work that comes in numbered tasks. Calls with the same worker number
// never overlap, so that number can choose scratch memory.
type Job interface {
	Do(worker, task int)
}

// Pool runs one job at a time, and allocates nothing after its first. The zero
// value is ready. It keeps no goroutine between jobs.
type Pool struct {
	job        Job
	tasks      int
	nextTask   atomic.Int64
	lastWorker atomic.Int64
	helpers    Group
	help       func() // made once, since "go p.method()" allocates
}

// Run does the tasks 0 to tasks-1, started in that order, and returns when all
// are done. The calling goroutine is worker 0, and a panic in any other reaches it.
func (p *Pool) Run(workers, tasks int, job Job) {
	p.job, p.tasks = job, tasks
	p.nextTask.Store(0)
	p.lastWorker.Store(0)
	defer func() { // Even after a panic, no worker outlives the call.
		p.helpers.Wait()
		p.job = nil
	}()
	for range min(workers, tasks) - 1 {
		if p.help == nil {
			work := func() { p.work(int(p.lastWorker.Add(1))) }
			p.help = func() { p.helpers.run(work) }
		}
		p.helpers.running.Add(1)
		go p.help()
	}
	p.work(0)
}

func (p *Pool) work(worker int) {
	for {
		task := int(p.nextTask.Add(1)) - 1
		if task >= p.tasks {
			return
		}
		p.job.Do(worker, task)
	}
}

type funcJob func(worker, task int)

func (f funcJob) Do(worker, task int) { f(worker, task) }

// For is [Pool.Run] for a caller that does not mind a few allocations.
func For(workers, tasks int, do func(worker, task int)) {
	new(Pool).Run(workers, tasks, funcJob(do))
}
