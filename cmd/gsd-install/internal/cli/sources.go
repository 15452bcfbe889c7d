package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
)

func (a *app) sourcesCommand() *cobra.Command {
	var location locationFlags
	cmd := &cobra.Command{
		Use:     "sources",
		Short:   "Show where the installed agents come from",
		Example: "gsd-install sources --json",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.sources(&location) },
	}
	location.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sources(location *locationFlags) error {
	ws, err := a.locate(location)
	if err != nil {
		return err
	}
	sources, err := edit.Sources(ws)
	if err != nil {
		return err
	}
	type sourceJSON struct {
		Source string   `json:"source"`
		Commit nullable `json:"commit"`
		Agents []string `json:"agents"`
	}
	listed := []sourceJSON{}
	for _, source := range sources {
		listed = append(listed, sourceJSON{source.Name, nullable(source.Commit), source.Agents})
		if source.Commit == "" {
			a.printf(bold, "%s", source.Name)
		} else {
			a.printf(bold, "%s at %.12s", source.Name, source.Commit)
		}
		names := strings.Join(source.Agents, ", ")
		a.printf(plain, "  %s", cmp.Or(names, "no agent is installed as it is, but another source may extend one"))
	}
	if a.json {
		return printJSON(a.printer, map[string][]sourceJSON{"sources": listed})
	}
	if len(sources) == 0 {
		a.printf(plain, "Nothing is installed here. `%s` takes agents from a source.", ws.Advice("add", "SOURCE"))
	}
	return nil
}
