// Command gsd-install makes one reasoning-effort policy reach every coding agent.
package main

import (
	"os"

	"gsd-install/generator"
)

func main() {
	dir, _ := os.Getwd() // without one, relative paths fail with their own errors
	os.Exit(execute(os.Args[1:], world{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		environ: os.Environ(), dir: dir, disk: generator.OSDisk(),
	}))
}
