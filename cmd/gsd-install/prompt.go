package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const maxPromptBytes = 8 << 20

// protectPrompt rewrites a run command line as `run FLAGS -- AGENT PROMPT HOST_ARGS`, so that a
// prompt with a leading dash is not taken for a flag. Only run's own flags are flags.
func protectPrompt(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Name() != "run" {
		return append([]string{}, args...) // cobra reads os.Args for nil
	}
	cmd.InitDefaultHelpFlag()
	var flags, words, extra []string
	for i := 0; i < len(rest); i++ {
		name, _, hasValue := strings.Cut(rest[i], "=")
		flag := cmd.Flags().Lookup(strings.TrimPrefix(name, "--"))
		switch isFlag := flag != nil && strings.HasPrefix(name, "--"); {
		case rest[i] == "--":
			extra, i = rest[i+1:], len(rest)
		case isFlag && !hasValue && flag.NoOptDefVal == "" && i+1 < len(rest):
			flags, i = append(flags, rest[i], rest[i+1]), i+1
		case isFlag || rest[i] == "-h" || len(words) != 1 && strings.HasPrefix(rest[i], "-"):
			flags = append(flags, rest[i])
		default:
			words = append(words, rest[i])
		}
	}
	if len(words) > 2 {
		// Left as it is, the line gets an error for its unknown flag or its unquoted prompt.
		return args
	}
	return slices.Concat([]string{"run"}, flags, []string{"--"}, words, extra)
}

// promptAndHostArgs accepts only what protectPrompt made.
func promptAndHostArgs(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 0 || len(args) < 2 {
		return usageError(cmd, errors.New("run takes an agent and one prompt; quote the prompt, and put the host's arguments after --"))
	}
	return nil
}

func (a *app) readPrompt(argument string) (string, error) {
	prompt := argument
	if argument == "-" {
		data, err := io.ReadAll(io.LimitReader(a.stdin, maxPromptBytes+1))
		if err != nil {
			return "", unreadable("stdin", err)
		}
		prompt = string(data)
	}
	switch {
	case len(prompt) > maxPromptBytes:
		return "", errors.New("the prompt is larger than the limit of 8 MiB; put the text in a file, and name the file in the prompt")
	case strings.TrimSpace(prompt) == "":
		return "", errors.New("the prompt is blank; give it as an argument, or as - with text on stdin")
	}
	return prompt, nil
}
