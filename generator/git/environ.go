package git

import (
	"slices"
	"strings"
)

// WithoutRepositoryVariables returns a copy of environ without the variables that tie git to one repository. Git sets
// them when it runs a hook, and they would make our commands act on the user's repository. The result is never nil,
// since an exec.Cmd with a nil Env inherits the whole environment.
func WithoutRepositoryVariables(environ []string) []string {
	kept := []string{}
	for _, variable := range environ {
		if !isRepositoryVariable(variable) {
			kept = append(kept, variable)
		}
	}
	return kept
}

// isRepositoryVariable reports whether a NAME=value pair may tie git to a repository. That is assumed of every GIT_
// variable except those that git needs to reach a server.
func isRepositoryVariable(variable string) bool {
	name, isGitVariable := strings.CutPrefix(variable, "GIT_")
	if !isGitVariable {
		return false
	}
	allowed := []string{"SSH", "SSL", "ASKPASS", "CONFIG_", "TERMINAL_PROMPT", "PROXY", "HTTP", "EXEC_PATH"}
	return !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
