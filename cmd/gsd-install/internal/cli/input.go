package cli

import (
	"bufio"
	"io"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
)

// openInput opens a file that the user named, or stdin for "-". It also returns the name to use for it in messages.
func (a *app) openInput(ws *workspace.Workspace, name string) (io.ReadCloser, string, error) {
	if name == "-" {
		return io.NopCloser(a.stdin), "stdin", nil
	}
	file, err := ws.Open(name)
	return file, name, err
}

// confirm asks a question on stderr, and reports whether the user answered yes.
func (a *app) confirm(question string) bool {
	_ = a.flush() // the question may be about what was printed; execute reports a failure to print
	a.logf("%s [y/N]", question)
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // the end of the input counts as no
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}
