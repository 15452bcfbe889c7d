package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

const maxPromptBytes = 8 << 20

// normalizeRunArgs rewrites the command line of run as `run FLAGS -- AGENT PROMPT HOST_ARGS`. A prompt that starts
// with a dash is then not parsed as a flag, and a mistyped flag is not used as the prompt. The command line of any
// other command is returned unchanged.
func normalizeRunArgs(root *cobra.Command, args []string) ([]string, error) {
	cmd, rest, err := root.Find(args)
	isRun := err == nil && cmd.Name() == "run"
	if !isRun {
		return append([]string{}, args...), nil // never nil, which would make cobra read os.Args
	}
	flags, positional, afterDash := splitRunArgs(cmd, rest)
	if len(positional) > 2 {
		return args, nil // parsing it unchanged reports the unknown flag or the unquoted prompt
	}
	operands := slices.Concat(positional, afterDash)
	promptIsAfterDash := len(positional) < 2 && len(operands) > 1
	if promptIsAfterDash && looksLikeAFlag(operands[1]) {
		return nil, usageError(cmd, fmt.Errorf("run needs a prompt before --, and %s looks like a flag", operands[1]))
	}
	return slices.Concat([]string{"run"}, flags, []string{"--"}, operands), nil
}

// splitRunArgs sorts the arguments of run into the flags with their values, the other arguments before "--", and
// everything after it.
func splitRunArgs(cmd *cobra.Command, args []string) (flags, positional, afterDash []string) {
	for i := 0; i < len(args); i++ {
		switch {
		case args[i] == "--":
			return flags, positional, args[i+1:]
		case needsValue(cmd, args[i]) && i+1 < len(args):
			flags = append(flags, args[i], args[i+1])
			i++
		case looksLikeAFlag(args[i]):
			flags = append(flags, args[i])
		default:
			positional = append(positional, args[i])
		}
	}
	return flags, positional, nil
}

// needsValue reports whether arg is a long flag of cmd that takes the next argument as its value.
func needsValue(cmd *cobra.Command, arg string) bool {
	name, isLongFlag := strings.CutPrefix(arg, "--")
	if !isLongFlag || strings.Contains(name, "=") {
		return false
	}
	flag := cmd.Flags().Lookup(name)
	return flag != nil && flag.NoOptDefVal == ""
}

// looksLikeAFlag reports whether argument has the form -x, --name or --name=value. A sentence that starts with a dash
// does not.
func looksLikeAFlag(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsFunc(name, unicode.IsSpace)
}

// checkRunArgs is the argument check of run. It accepts only the form that normalizeRunArgs produces.
func checkRunArgs(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 0 || len(args) < 2 {
		return usageError(cmd,
			errors.New("run takes an agent and one prompt; quote the prompt, and put the host's arguments after --"))
	}
	return nil
}

// readPrompt returns the argument, or the text on stdin if the argument is "-". A blank or oversized prompt is an
// error.
func (a *app) readPrompt(argument string) (string, error) {
	prompt := argument
	if argument == "-" {
		data, err := io.ReadAll(io.LimitReader(a.stdin, maxPromptBytes+1))
		if err != nil {
			return "", fmt.Errorf("stdin: cannot be read: %w", err)
		}
		prompt = string(data)
	}
	switch {
	case len(prompt) > maxPromptBytes:
		return "", errors.New(
			"the prompt is larger than the limit of 8 MiB; put the text in a file, and name the file in the prompt",
		)
	case strings.TrimSpace(prompt) == "":
		return "", errors.New("the prompt is blank; give it as an argument, or as - with text on stdin")
	}
	return prompt, nil
}
