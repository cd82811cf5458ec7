package stress

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// awaitEnd leaves the program to be reaped later, so that no other process can
// take its number before its group is killed.
func awaitEnd(cmd *exec.Cmd) {
	var info unix.Siginfo
	for unix.Waitid(unix.P_PID, cmd.Process.Pid, &info, unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
	}
}

// AdoptOrphans catches what a program moves out of its process group, as daemons
// do: this process inherits such orphans, and stop kills them. It acts on the
// whole process, which must start nothing but the programs under test, and must
// have none of them running when it calls stop.
func AdoptOrphans() (stop func()) {
	spared := children() // such as the other end of a shell's redirection
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return func() {}
	}
	return func() {
		defer unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
		for again := true; again; {
			again = false
			for _, pid := range children() {
				if group, _ := unix.Getpgid(pid); group == unix.Getpgrp() || slices.Contains(spared, pid) {
					continue
				}
				if unix.Kill(pid, unix.SIGKILL) == nil {
					unix.Wait4(pid, nil, 0, nil)
					again = true // Its own children are ours now.
				}
			}
		}
	}
}

func children() (pids []int) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for _, word := range strings.Fields(string(text)) {
			if pid, err := strconv.Atoi(word); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
