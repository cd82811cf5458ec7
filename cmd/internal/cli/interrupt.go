package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gridflood/gridflood/internal/atomicfile"
)

var errInterrupted = errors.New("interrupted")

// grace is how long an interrupted command has to stop by itself. One that is
// waiting for input never would.
const grace = 500 * time.Millisecond

// Main is Run for this process. Ctrl-C stops it and leaves no unfinished file.
func Main() int {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// Catching signals takes threads and a tenth of the time of a solve, which
	// has nothing to clean up.
	if len(os.Args) < 2 || os.Args[1] != "solve" {
		stopOnSignal(cancel)
	}
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func stopOnSignal(cancel func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		cancel()
		time.Sleep(grace)
		atomicfile.RemoveUnfinished()
		fmt.Fprintln(os.Stderr, "gridflood:", errInterrupted)
		os.Exit(statusTrouble)
	}()
}
