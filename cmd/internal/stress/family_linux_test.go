package stress

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func init() {
	roles["daemon"] = func(args []string) {
		child := exec.Command(acting()[0], "act", "beat", args[0])
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		startHeartbeat(child)
	}
}

func TestADaemonIsStoppedAtTheEnd(t *testing.T) {
	dir := t.TempDir()
	earlier := exec.Command(acting()[0], "act", "beat", filepath.Join(dir, "earlier"))
	earlier.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	startHeartbeat(earlier)
	defer earlier.Wait()
	defer earlier.Process.Kill()
	if len(children()) == 0 {
		t.Skip("this kernel does not list a process's children")
	}

	stop := AdoptOrphans()
	daemon := filepath.Join(dir, "daemon")
	if outcome, err := Command(acting("daemon", daemon), time.Minute)(t.Context(), nil, 1000); err != nil || outcome.TimedOut {
		t.Errorf("got %+v, %v", outcome, err)
	}
	stop()
	checkStopped(t, daemon)
	awaitBeat(earlier.Args[3])
}
