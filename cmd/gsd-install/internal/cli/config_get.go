package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func (a *app) configGetCommand() *cobra.Command {
	var location locationFlags
	cmd := &cobra.Command{
		Use:     "get KEY",
		Short:   "Print a key's value in force, or exit 2 if it has none",
		Example: "gsd-install config get effort.ceiling",
		Args:    argsBetween(1, 1, "a key"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.configGet(&location, args[0]) },
	}
	location.addConfigFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// configGet prints the value of one key. It returns exitDiffers if the key is not set.
func (a *app) configGet(location *locationFlags, typed string) error {
	key, err := resolver.ParseKeyPath(typed, hosts.IDs())
	if err != nil {
		return err
	}
	ws, err := a.open(location)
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
		a.printf(plain, "%s", plainValue(value.Value))
	default:
		a.note("%s is not set", key)
	}
	if err != nil {
		return err
	}
	return exitDiffersIf(!value.IsSet())
}
