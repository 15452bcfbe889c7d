package resolver

import "slices"

// A Ceiling is the highest level that any agent may run at. The zero value is no ceiling.
type Ceiling struct {
	Sourced[Effort]

	// projectFiles are the paths of the project's config, and of a personal config that came with it. They are set only
	// if the user has a ceiling of their own, which the project must not get around.
	projectFiles [2]string
}

// Ceiling returns the lowest effort.ceiling of the config files.
func (c *Config) Ceiling() Ceiling {
	var ceiling Ceiling
	for _, file := range c.files() {
		isLower := ceiling.Allows(file.ceiling.Value) && file.ceiling.Value != ceiling.Value
		if file.ceiling.IsSet() && isLower {
			ceiling.Sourced = file.ceiling
		}
	}
	if c.hasUserCeiling() {
		for i, file := range c.projectFiles() {
			ceiling.projectFiles[i] = file.path
		}
	}
	return ceiling
}

// Allows reports whether the level is at or below the ceiling.
func (c Ceiling) Allows(level Effort) bool {
	return !c.IsSet() || level.Rank() <= c.Value.Rank()
}

// Limit returns the ceiling in place of a level that is above it, and any other level unchanged.
//
// A level from a flag is never lowered. If the user has a ceiling of their own, an inherit from the project's config
// counts as above it, because the session's level may be.
func (c Ceiling) Limit(level Sourced[Effort]) Sourced[Effort] {
	if level.Source.Kind == Flag {
		return level
	}
	if c.Forbids(level) || !c.Allows(level.Value) {
		return c.Sourced
	}
	return level
}

// Forbids reports whether the level is an inherit by which the project would get around the user's own ceiling.
func (c Ceiling) Forbids(level Sourced[Effort]) bool {
	return level.Value == Inherit && level.Source.File != "" && slices.Contains(c.projectFiles[:], level.Source.File)
}

// IsExceededBy reports whether sending the level breaks the ceiling. Low never does, because few models take less.
func (c Ceiling) IsExceededBy(level Effort) bool {
	return !c.Allows(level) && level.Rank() > Low.Rank()
}
