package text

import (
	"slices"
	"strings"
)

// CommandLine gives a command for the user to copy: into PowerShell on Windows, and into sh elsewhere.
func CommandLine(system string, words ...string) string {
	quote := POSIXWord
	if system == "windows" {
		quote = PowerShellWord
	}
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:"
	shown := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, safe) != "" {
			shown[i] = quote(word)
		}
	}
	line := strings.Join(shown, " ")
	if system == "windows" && len(words) > 0 && shown[0] != words[0] {
		return "& " + line // without it, PowerShell takes a quoted program for a string
	}
	return line
}
