package process

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gsd-install/internal/testkit"
)

// roleVariable makes the test's program play a "host", which starts a "shell", which starts a "hook".
const roleVariable = "GSD_TEST_ROLE"

func TestMain(m *testing.M) {
	var err error
	switch os.Getenv(roleVariable) {
	case "host":
		err = inRole("shell").Run()
	case "shell":
		err = inRole("hook").Run()
	case "hook":
		err = json.NewEncoder(os.Stdout).Encode(AncestorArgs("thehost"))
	default:
		m.Run()
	}
	if err != nil {
		panic(err)
	}
}

// inRole returns a command that runs the copy of this program that is named for the role, in the working folder.
func inRole(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(testkit.Must(filepath.Abs("The"+role+".exe")), args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	cmd.Stdout = os.Stdout
	return cmd
}

func TestAHookLearnsTheArgumentsOfItsHost(t *testing.T) {
	program := testkit.Must(os.ReadFile(testkit.Must(os.Executable())))
	t.Chdir(t.TempDir())
	for _, role := range []string{"host", "shell", "hook"} {
		testkit.Must(0, os.WriteFile("The"+role+".exe", program, 0o700))
	}
	args := []string{"-c", `key = "two words"`, "", "é\\"}
	for role, want := range map[string][]string{"host": args, "shell": nil} {
		var printed strings.Builder
		cmd := inRole(role, args...)
		cmd.Stdout = &printed
		if err := cmd.Run(); err != nil {
			t.Fatal(err)
		}
		var got []string
		if err := json.Unmarshal([]byte(printed.String()), &got); err != nil || !slices.Equal(got, want) {
			t.Errorf("below a %s, the hook sees %q, %v", role, got, err)
		}
	}
}

func TestAHostMayBeAScript(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is known to name a process for its script")
	}
	script := filepath.Join(t.TempDir(), "thehost (1)")
	testkit.Must(0, os.WriteFile(script, []byte("#!/bin/sh\n\"$HOOK\"\nexit\n"), 0o700))
	cmd := exec.Command(script, "-p", "thehost")
	cmd.Env = append(os.Environ(), roleVariable+"=hook", "HOOK="+testkit.Must(os.Executable()))
	if printed, err := cmd.Output(); err != nil || string(printed) != `["-p","thehost"]`+"\n" {
		t.Errorf("the hook sees %s, %v", printed, err)
	}
}
