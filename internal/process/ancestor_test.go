package process

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// roleVariable makes the test's program play a "host", which starts a "hook", which prints the host's arguments.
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

// inRole returns a command that runs this program again, under the name "theROLE".
func inRole(role string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	return &exec.Cmd{
		Path:   program,
		Args:   append([]string{filepath.Join(filepath.Dir(program), "The"+role+".exe")}, args...),
		Env:    append(os.Environ(), roleVariable+"="+role),
		Stdout: os.Stdout,
		Err:    err,
	}
}

func TestAHookLearnsTheArgumentsOfItsHost(t *testing.T) {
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
