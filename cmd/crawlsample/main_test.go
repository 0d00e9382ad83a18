package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"crawlsample": main})
}

// scriptCommands are what the scripts in testdata can use beside testscript's own.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"status": expectStatus,
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: scriptCommands, Setup: isolate})
}

// isolate keeps default crawl folders inside the script's own folder.
func isolate(env *testscript.Env) error {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		env.Setenv(name, env.WorkDir)
	}
	return nil
}

// expectStatus is "status N PROGRAM ARGS...": the program must exit with N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
