//go:build unix

package question

import (
	"os/exec"
	"syscall"
)

// shell runs a command in a process group of its own, so that Ctrl-C reaches
// only us, and so that kill ends whatever the shell started.
func shell(command string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func kill(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group may have ended.
}
