package kilo

import (
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/hosts/internal/toollimit"
	"gsd-install/hosts/opencode"
	"gsd-install/templates"
)

// render returns the agent's file, and notes on what did not carry over. Kilo would replace {env:NAME} with a
// variable's value and {file:PATH} with a file's content, so render puts an invisible character into both.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	escaper := strings.NewReplacer("{env:", "{env"+host.WordJoiner+":", "{file:", "{file"+host.WordJoiner+":")
	originalLength := len(t.Body) + len(t.Description)
	t.Body = escaper.Replace(t.Body)
	t.Description = escaper.Replace(t.Description)
	content, notes := opencode.Convert(t, s, deniedTools(t.Tools))
	if len(t.Body)+len(t.Description) != originalLength {
		notes = append(notes, "an invisible character was put into {env:...} and {file:...}, which Kilo would expand")
	}
	return content, notes
}

// deniedTools returns the tools that Kilo adds to OpenCode's, and that an agent with this tool limit must not have.
func deniedTools(limit templates.Tools) []string {
	denied := strings.Fields("board_post board_read cancel_wakeup cron_create cron_delete cron_list goal " +
		"kilo_local_recall link_pr schedule_wakeup")
	for _, tool := range templates.ToolTable() {
		if !toollimit.GrantsTool(limit, tool) {
			denied = append(denied, tool.Kilo...)
		}
	}
	return denied
}
