//go:build !linux

package stress

import (
	"os/exec"
	"syscall"
)

func awaitEnd(cmd *exec.Cmd) { cmd.Wait() }

// AdoptOrphans does nothing here. On Linux it catches processes that leave their group.
func AdoptOrphans() (stop func()) { return func() {} }

func dieWithParent(*syscall.SysProcAttr) {}
