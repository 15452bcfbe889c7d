package resolver

// A Ceiling is the highest level that any agent may run at. The zero value is no ceiling.
type Ceiling struct {
	Sourced[Effort]

	// projectFile is the path of the project's config. It is set only if the home or personal config has a ceiling, which
	// the project must not get around.
	projectFile string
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
		ceiling.projectFile = c.project.path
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
	isInheritFromProject := level.Value == Inherit && c.projectFile != "" && level.Source.File == c.projectFile
	if isInheritFromProject || !c.Allows(level.Value) {
		return c.Sourced
	}
	return level
}

// IsExceededBy reports whether sending the level breaks the ceiling. Low never does, because few models take less.
func (c Ceiling) IsExceededBy(level Effort) bool {
	return !c.Allows(level) && level.Rank() > Low.Rank()
}
