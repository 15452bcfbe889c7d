package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

func (a *app) schemaCommand() *cobra.Command {
	subcommand := func(name, short string, schema func() ([]byte, error)) *cobra.Command {
		return &cobra.Command{
			Use:     name,
			Short:   short,
			Example: "gsd-install schema " + name + " > schema.json",
			Args:    noArguments(),
			RunE: func(*cobra.Command, []string) error {
				text, err := schema()
				if err != nil {
					return err
				}
				_, err = a.out.Write(append(text, '\n'))
				return err
			},
		}
	}
	configSchema := func() ([]byte, error) { return resolver.ConfigSchema(hosts.IDs()) }
	return groupCommand("schema", "Print the JSON Schema of the config or a governance record",
		subcommand("config", "The schema of the config files, for editors", configSchema),
		subcommand("record", "The schema of a governance record", governance.RecordSchema))
}
