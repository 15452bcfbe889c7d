package cli

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func (a *app) configGetCommand() *cobra.Command {
	var place placeFlags
	cmd := &cobra.Command{
		Use:     "get KEY",
		Short:   "Print a key's value in force, or exit 2 if it has none",
		Example: "gsd-install config get effort.ceiling",
		Args:    takes(1, 1, "a key"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.configGet(&place, args[0]) },
	}
	place.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) configGet(place *placeFlags, typed string) error {
	key, err := resolver.ParseKeyPath(typed, hosts.IDs())
	if err != nil {
		return err
	}
	ws, err := a.open(place)
	if err != nil {
		return err
	}
	value := ws.Config.Value(key)
	switch {
	case a.json:
		err = printJSON(a.printer, struct {
			Key    string          `json:"key"`
			Value  json.RawMessage `json:"value"`
			Source nullable        `json:"source"`
		}{key.String(), value.Value, nullable(value.Source.String())})
	case value.IsSet():
		a.say(plain, "%s", bare(value.Value))
	default:
		a.note("%s is not set", key)
	}
	return cmp.Or(err, differsIf(!value.IsSet()))
}

func (a *app) configListCommand() *cobra.Command {
	var place placeFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Print every key in force, with its file",
		Example: "gsd-install config list --json",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.configList(&place) },
	}
	place.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) configList(place *placeFlags) error {
	ws, err := a.open(place)
	if err != nil {
		return err
	}
	type keyJSON struct {
		Key   string          `json:"key"`
		Value json.RawMessage `json:"value"`
		File  string          `json:"file"`
	}
	keys, rows := []keyJSON{}, []row{}
	for _, value := range ws.Config.Values() {
		keys = append(keys, keyJSON{value.Source.Key, value.Value, value.Source.File})
		rows = append(rows, row{plain, []string{value.Source.Key, bare(value.Value), value.Source.File}})
	}
	if a.json {
		return printJSON(a.printer, struct {
			Keys     []keyJSON `json:"keys"`
			Warnings []string  `json:"warnings"`
		}{keys, a.allWarnings()})
	}
	if len(rows) == 0 {
		a.say(plain, "No config file sets a key.")
	}
	a.table("", rows)
	return nil
}
