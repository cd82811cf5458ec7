package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"
)

// Command is a program to run, with no shell.
type Command struct {
	Path  string
	Args  []string
	Stdin string // the path of a file, or ""
	// Feed, if not nil, is piped into the program in place of Stdin. Its time counts.
	Feed   func(w *os.File) error
	Status int // the exit status that is expected, or AnyStatus
	// Quiet drops standard output, which may be more than memory holds.
	Quiet bool
}

// AnyStatus leaves the exit status to the caller.
const AnyStatus = -2

// Process is what a Command did.
type Process struct {
	Time           time.Duration // from its start to its exit
	Peak           int64         // its greatest resident memory, in bytes
	Stdout, Stderr []byte
	Status         int
}

// TimeProcess returns the quickest of several runs of c, with their greatest Peak.
func (r *Run) TimeProcess(c Command) Process {
	var p Process
	var peak int64
	best := r.bestOf(func() (time.Duration, int) {
		p = r.Exec(c)
		peak = max(peak, p.Peak)
		return p.Time, 1
	})
	p.Time, p.Peak = best, peak
	return p
}

// Exec runs c once, held to the present number of threads.
func (r *Run) Exec(c Command) Process {
	self, err := os.Executable()
	r.Check(err)
	usage := r.Path("usage")
	cmd := exec.CommandContext(r.ctx, self, append([]string{launchArgument, usage, c.Path}, c.Args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if c.Quiet {
		cmd.Stdout = nil
	}
	cmd.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"} {
		cmd.Env = append(cmd.Env, name+"="+strconv.Itoa(runtime.GOMAXPROCS(0)))
	}
	finishInput := r.attachInput(cmd, c)
	err = cmd.Run()
	inputErr := finishInput()
	if cmd.ProcessState.ExitCode() != c.Status && c.Status != AnyStatus {
		r.Failf("%s %q: %v, not status %d\n%s", c.Path, c.Args, cmd.ProcessState, c.Status, stderr.Bytes())
	}
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		r.Check(err)
	}
	r.Check(inputErr)
	p := Process{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: cmd.ProcessState.ExitCode()}
	text, err := os.ReadFile(usage)
	r.Check(err)
	_, err = fmt.Sscan(string(text), &p.Time, &p.Peak)
	r.Check(err)
	return p
}

// attachInput returns a function to call once cmd has ended.
func (r *Run) attachInput(cmd *exec.Cmd, c Command) (finish func() error) {
	switch {
	case c.Feed != nil:
		out, in, err := os.Pipe()
		r.Check(err)
		cmd.Stdin = out
		fed := make(chan error, 1)
		go func() { fed <- errors.Join(c.Feed(in), in.Close()) }()
		return func() error { return errors.Join(out.Close(), <-fed) }
	case c.Stdin != "":
		file, err := os.Open(c.Stdin)
		r.Check(err)
		cmd.Stdin = file
		return file.Close
	}
	return func() error { return nil }
}

// launchArgument makes the benchmark's own program a launcher. Linux counts a
// parent's memory into its child's peak, so a small, fresh process stands between.
const launchArgument = "-launch"

// launch runs a program, writes its time and peak memory to the file usage, and
// returns its exit status.
func launch(usage string, command []string) int {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() >= 0 {
		err = os.WriteFile(usage, fmt.Append(nil, int64(elapsed), peakOf(cmd.ProcessState)), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 127
	}
	return cmd.ProcessState.ExitCode()
}
