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

// protectPrompt rewrites a run command line as `run FLAGS -- AGENT PROMPT HOST_ARGS`, so that a prompt which starts
// with a dash is not taken for a flag, nor a mistyped flag for a prompt.
func protectPrompt(root *cobra.Command, args []string) ([]string, error) {
	cmd, rest, unknown := root.Find(args)
	if isRun := unknown == nil && cmd.Name() == "run"; !isRun {
		return append([]string{}, args...), nil // cobra reads os.Args for nil
	}
	var flags, words, extra []string
	for i := 0; i < len(rest); i++ {
		name, _, hasValue := strings.Cut(rest[i], "=")
		flag := cmd.Flags().Lookup(strings.TrimPrefix(name, "--"))
		takesNext := flag != nil && name != flag.Name && !hasValue && flag.NoOptDefVal == ""
		switch {
		case rest[i] == "--":
			extra = rest[i+1:]
			i = len(rest)
		case takesNext && i+1 < len(rest):
			flags = append(flags, rest[i], rest[i+1])
			i++
		case looksLikeAFlag(rest[i]):
			flags = append(flags, rest[i])
		default:
			words = append(words, rest[i])
		}
	}
	switch all := slices.Concat(words, extra); {
	case len(words) > 2:
		return args, nil // left as it is, the line gets an error for its unknown flag or its unquoted prompt
	case len(words) < 2 && len(all) > 1 && looksLikeAFlag(all[1]):
		return nil, usageError(cmd, fmt.Errorf("run needs a prompt before --, and %s looks like a flag", all[1]))
	}
	return slices.Concat([]string{"run"}, flags, []string{"--"}, words, extra), nil
}

// looksLikeAFlag holds for -x, --name and --name=value, and not for a sentence that starts with one.
func looksLikeAFlag(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsFunc(name, unicode.IsSpace)
}

// promptAndHostArgs accepts only what protectPrompt made.
func promptAndHostArgs(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 0 || len(args) < 2 {
		return usageError(cmd,
			errors.New("run takes an agent and one prompt; quote the prompt, and put the host's arguments after --"))
	}
	return nil
}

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
