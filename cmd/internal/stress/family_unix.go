//go:build unix

package stress

import (
	"os/exec"
	"syscall"
)

// family is a program and all that it starts: a process group of their own.
type family struct{ group int }

func startFamily(cmd *exec.Cmd) (family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return family{}, err
	}
	return family{cmd.Process.Pid}, nil
}

func (f family) kill() { syscall.Kill(-f.group, syscall.SIGKILL) }
