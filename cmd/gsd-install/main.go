// Command gsd-install makes one reasoning-effort policy reach every coding agent.
package main

import (
	"os"

	"gsd-install/cmd/gsd-install/internal/cli"
)

// version is set by the release script, through the linker. It is empty in any other build.
var version string

func main() { os.Exit(cli.Main(version)) }
