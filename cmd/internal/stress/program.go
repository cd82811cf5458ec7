package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Outcome is what a program did with one input.
type Outcome struct {
	Stdout, Stderr []byte
	// Crash says how the program ended, if by itself and not with status 0.
	Crash    string
	TimedOut bool
	// Flooded is set if the program was stopped for printing too much.
	Flooded bool
}

// Program runs the program under test on one input, and stops it once it has
// printed more than maxOutput bytes. An error is trouble of ours, not a verdict.
// It is called from several goroutines at once.
type Program func(ctx context.Context, input []byte, maxOutput int) (Outcome, error)

const (
	// keptStderr is how much is kept of each end of the error output: a stack
	// trace gives its cause first in Java and Go, and last in Python.
	keptStderr = 2 << 10
	// drainTime bounds the wait for pipes that a process out of our reach holds open.
	drainTime = time.Second
)

// Command returns the Program that starts argv, without a shell. When a run
// ends, for whatever reason, all that the program started is stopped too.
func Command(argv []string, timeout time.Duration) Program {
	return func(ctx context.Context, input []byte, maxOutput int) (Outcome, error) {
		if err := ctx.Err(); err != nil {
			return Outcome{}, err
		}
		stdin, remove, err := inputFile(input)
		if err != nil {
			return Outcome{}, fmt.Errorf("cannot store the program's input: %w", err)
		}
		defer remove()
		stdout := &floodGuard{limit: maxOutput, flooded: make(chan struct{})}
		stderr := new(bothEnds)
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
		outcome, err := supervise(ctx, cmd, timeout, stdout.flooded)
		outcome.Stdout, outcome.Stderr = stdout.text, stderr.bytes()
		if len(stdout.text) > maxOutput {
			outcome = Outcome{Stdout: stdout.text[:min(maxOutput, keptStderr)], Stderr: outcome.Stderr, Flooded: true}
		}
		return outcome, err
	}
}

// inputFile puts the input in a file, as judges do: fast solutions map their
// input or take it in one read, and neither works on a pipe.
func inputFile(input []byte) (file *os.File, remove func(), err error) {
	if file, err = os.CreateTemp("", "gridflood-stress-*"); err != nil {
		return nil, nil, err
	}
	remove = func() {
		file.Close()
		os.Remove(file.Name())
	}
	if _, err = file.Write(input); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		remove()
		return nil, nil, err
	}
	return file, remove, nil
}

// supervise runs cmd until it ends, its time is up, it floods, or ctx is done.
func supervise(ctx context.Context, cmd *exec.Cmd, timeout time.Duration, flooded <-chan struct{}) (outcome Outcome, err error) {
	pipes, err := connect(&cmd.Stdout, &cmd.Stderr)
	defer func() {
		// Output that ctx has cut short must not be judged.
		pipes.drain(ctx)
		err = cmp.Or(err, ctx.Err())
	}()
	if err != nil {
		return outcome, err
	}
	family, err := startFamily(cmd)
	if err != nil {
		return outcome, startError(cmd.Args[0], err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		awaitEnd(cmd)
	}()
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	stopped := true
	select {
	case <-ended:
		stopped = false
	case <-timer.C:
		outcome.TimedOut = true
	case <-flooded:
	case <-ctx.Done():
	}
	family.kill()
	cmd.Process.Kill() // in case it has left its own family
	<-ended
	if cmd.ProcessState == nil {
		if err := cmd.Wait(); cmd.ProcessState == nil {
			return outcome, err
		}
	}
	if !stopped && !cmd.ProcessState.Success() {
		outcome.Crash = cmd.ProcessState.String()
	}
	return outcome, nil
}

func startError(name string, err error) error {
	if _, statErr := os.Stat(name); statErr == nil && (errors.Is(err, exec.ErrNotFound) || errors.Is(err, exec.ErrDot)) {
		return fmt.Errorf("cannot start %q: write %q for a program in this folder", name, "."+string(os.PathSeparator)+name)
	}
	var onPath *exec.Error
	var onFile *fs.PathError
	if errors.As(err, &onPath) {
		err = onPath.Err
	} else if errors.As(err, &onFile) {
		err = onFile.Err
	}
	return fmt.Errorf("cannot start %q: %w", name, err)
}

// pipes carry a program's output. They are ours and not os/exec's, whose Wait
// would not return while a child of the program held them open.
type pipes struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
}

// connect replaces each stream by a pipe that feeds it.
func connect(streams ...*io.Writer) (*pipes, error) {
	p := new(pipes)
	for _, stream := range streams {
		r, w, err := os.Pipe()
		if err != nil {
			return p, err
		}
		dst := *stream
		*stream = w
		p.readers, p.writers = append(p.readers, r), append(p.writers, w)
		p.copying.Go(func() { io.Copy(dst, r) })
	}
	return p, nil
}

func (p *pipes) drain(ctx context.Context) {
	closeAll := func(files []*os.File) {
		for _, file := range files {
			file.Close()
		}
	}
	closeAll(p.writers)
	patience, drained := context.WithTimeout(ctx, drainTime)
	defer drained()
	context.AfterFunc(patience, func() { closeAll(p.readers) })
	p.copying.Wait()
}

// floodGuard keeps output until there is more than limit.
type floodGuard struct {
	text    []byte
	limit   int
	flooded chan struct{}
}

func (g *floodGuard) Write(p []byte) (int, error) {
	if len(g.text) <= g.limit {
		if g.text = append(g.text, p...); len(g.text) > g.limit {
			close(g.flooded)
		}
	}
	return len(p), nil
}

// bothEnds keeps the start and the end of a stream of any length.
type bothEnds struct {
	text    []byte
	dropped int64
}

func (b *bothEnds) Write(p []byte) (int, error) {
	b.text = append(b.text, p...)
	if extra := len(b.text) - 2*keptStderr; extra > 0 {
		b.text = append(b.text[:keptStderr], b.text[keptStderr+extra:]...)
		b.dropped += int64(extra)
	}
	return len(p), nil
}

func (b *bothEnds) bytes() []byte {
	if b.dropped == 0 {
		return b.text
	}
	return fmt.Appendf(nil, "%s\n[%d bytes left out]\n%s", b.text[:keptStderr], b.dropped, b.text[keptStderr:])
}
