package text

import "strings"

// POSIXWord quotes word as a single argument for a POSIX shell.
func POSIXWord(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// PowerShellWord quotes word as a single argument for PowerShell, which treats four typographic quotes as single quotes
// too.
func PowerShellWord(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
