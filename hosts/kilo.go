package hosts

import (
	"strings"
	"time"

	"gsd-install/templates"
)

func kilo() *Host {
	dialect := kiloDialect{opencodeDialect{name: "kilo"}}
	host := dialect.describe("Kilo")
	host.reserved = append(host.reserved, "code", "ask", "debug", "orchestrator")
	host.dialect = dialect
	return define(host)
}

type kiloDialect struct{ opencodeDialect }

// render keeps Kilo from putting a variable's value, or a file's content, into the user's text.
func (kiloDialect) render(t templates.Template, s Setup) (Text, []string) {
	inert := strings.NewReplacer("{env:", "{env"+wordJoiner+":", "{file:", "{file"+wordJoiner+":")
	written := len(t.Body) + len(t.Description)
	t.Body = inert.Replace(t.Body)
	t.Description = inert.Replace(t.Description)
	content, notes := renderForOpenCode(t, s, kiloDenials(t.Tools))
	if len(t.Body)+len(t.Description) != written {
		notes = append(notes, "an invisible character was put into {env:...} and {file:...}, which Kilo would expand")
	}
	return content, notes
}

// kiloDenials has the tools of Kilo's own that a limited agent must not have.
func kiloDenials(limit templates.Tools) []string {
	denied := strings.Fields("board_post board_read cancel_wakeup cron_create cron_delete cron_list goal " +
		"kilo_local_recall link_pr schedule_wakeup")
	for _, tool := range templates.ToolTable() {
		if !grantsTool(limit, tool) {
			denied = append(denied, tool.Kilo...)
		}
	}
	return denied
}

func (d kiloDialect) probe() Probe {
	probe := d.opencodeDialect.probe()
	probe.Timeout = 2 * time.Minute
	probe.Command = func(run ProbeRun) (args, env []string) {
		args, env = d.probeCommand(run)
		return args, append(env, "KILO_NO_DAEMON=1", "KILO_TELEMETRY_LEVEL=off")
	}
	return probe
}
