package text

import "strings"

// QuotePOSIX quotes word as a single argument for a POSIX shell.
func QuotePOSIX(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// QuotePowerShell quotes word as a single argument for PowerShell, which treats four typographic quotes as single
// quotes too.
func QuotePowerShell(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
