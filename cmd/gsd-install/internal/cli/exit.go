package cli

import (
	"fmt"
)

// An exitCode is an error that only sets the process's exit code. A command returns one after it has printed its own
// explanation, so nothing more is printed for it.
type exitCode int

const (
	exitError exitCode = 1
	// exitDiffers means that the command ran, and found something that is not as it should be.
	exitDiffers exitCode = 2
	// exitNeedsHuman means that governance stopped the work until a person decides.
	exitNeedsHuman  exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// exitDiffersIf returns exitDiffers if differs is true, and nil otherwise.
func exitDiffersIf(differs bool) error {
	if differs {
		return exitDiffers
	}
	return nil
}
