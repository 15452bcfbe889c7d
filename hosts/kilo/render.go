package kilo

import (
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/hosts/internal/toollimit"
	"gsd-install/hosts/opencode"
	"gsd-install/templates"
)

// render keeps Kilo from putting a variable's value, or a file's content, into the user's text.
func render(t templates.Template, s host.Setup) (host.Text, []string) {
	inert := strings.NewReplacer("{env:", "{env"+host.WordJoiner+":", "{file:", "{file"+host.WordJoiner+":")
	written := len(t.Body) + len(t.Description)
	t.Body = inert.Replace(t.Body)
	t.Description = inert.Replace(t.Description)
	content, notes := opencode.Convert(t, s, denials(t.Tools))
	if len(t.Body)+len(t.Description) != written {
		notes = append(notes, "an invisible character was put into {env:...} and {file:...}, which Kilo would expand")
	}
	return content, notes
}

// denials has the tools of Kilo's own that a limited agent must not have.
func denials(limit templates.Tools) []string {
	denied := strings.Fields("board_post board_read cancel_wakeup cron_create cron_delete cron_list goal " +
		"kilo_local_recall link_pr schedule_wakeup")
	for _, tool := range templates.ToolTable() {
		if !toollimit.GrantsTool(limit, tool) {
			denied = append(denied, tool.Kilo...)
		}
	}
	return denied
}
