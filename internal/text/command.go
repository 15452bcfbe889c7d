package text

import (
	"slices"
	"strings"
)

// CommandLine formats a command for the user to copy, quoting only the words that need it. system is a GOOS value. The
// result is for PowerShell on Windows, and for sh elsewhere.
func CommandLine(system string, words ...string) string {
	quote := QuotePOSIX
	if system == "windows" {
		quote = QuotePowerShell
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
		return "& " + line // without the &, PowerShell treats a quoted program as a string
	}
	return line
}
