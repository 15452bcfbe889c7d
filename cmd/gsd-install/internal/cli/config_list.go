package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

func (a *app) configListCommand() *cobra.Command {
	var location locationFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Print every key in force, with its file",
		Example: "gsd-install config list --json",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.configList(&location) },
	}
	location.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) configList(location *locationFlags) error {
	ws, err := a.open(location)
	if err != nil {
		return err
	}
	type keyJSON struct {
		Key   string          `json:"key"`
		Value json.RawMessage `json:"value"`
		File  string          `json:"file"`
	}
	keys := []keyJSON{}
	var rows []row
	for _, value := range ws.Config.Values() {
		keys = append(keys, keyJSON{value.Source.Key, value.Value, value.Source.File})
		rows = append(rows, row{plain, []string{value.Source.Key, plainValue(value.Value), value.Source.File}})
	}
	if a.json {
		return printJSON(a.printer, struct {
			Keys     []keyJSON `json:"keys"`
			Warnings []string  `json:"warnings"`
		}{keys, a.allWarnings()})
	}
	if len(rows) == 0 {
		a.printf(plain, "No config file sets a key.")
	}
	a.printTable("", rows)
	return nil
}
