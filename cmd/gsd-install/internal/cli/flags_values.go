package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/resolver"
)

// A stringFlag is a flag's value that must not be empty or look like another flag. Both happen when a script passes an
// unset shell variable, and an empty --home must never mean the real home folder.
type stringFlag struct {
	value *string
	// placeholder is what the help shows for the value, such as DIR.
	placeholder string
	allowEmpty  bool
}

func (f stringFlag) String() string { return *f.value }

func (f stringFlag) Type() string { return f.placeholder }

func (f stringFlag) Set(text string) error {
	isFlag := strings.HasPrefix(text, "--")
	if isFlag || (text == "" && !f.allowEmpty) {
		return errors.New("the flag's value is missing")
	}
	*f.value = text
	return nil
}

// A choicesFlag is a flag's value that is a comma-separated list of words from a fixed set. Repeating the flag adds to
// the list.
type choicesFlag[T ~string] struct {
	chosen *[]T
	valid  []T
}

func (c choicesFlag[T]) String() string { return strings.Join(resolver.Strings(*c.chosen), ",") }

func (c choicesFlag[T]) Type() string { return "WORDS" }

func (c choicesFlag[T]) Set(text string) error {
	for typed := range strings.SplitSeq(text, ",") {
		choice, err := resolver.ParseEnum(typed, c.valid)
		if err != nil {
			return err
		}
		*c.chosen = append(*c.chosen, choice)
	}
	return nil
}

// addChoicesFlag adds a choicesFlag, and offers the valid words in its help and in shell completion.
func addChoicesFlag[T ~string](cmd *cobra.Command, chosen *[]T, name, usage string, valid []T) {
	cmd.Flags().Var(choicesFlag[T]{chosen, valid}, name, usage+": "+strings.Join(resolver.Strings(valid), ", "))
	completeWith(cmd, name, func() []T { return valid })
}
