package host

import "strings"

// FlagValues returns the values that a host's arguments give to any of the flags, in order. A value may be the next
// argument, or follow an equals sign. It may also follow a flag of one letter directly, as in -mNAME. What comes after
// "--" is not a flag.
func FlagValues(args []string, flags ...string) (values []string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		for _, flag := range flags {
			rest, hasFlag := strings.CutPrefix(arg, flag)
			switch {
			case !hasFlag:
			case rest == "":
				if i+1 < len(args) {
					values = append(values, args[i+1])
				}
			case rest[0] == '=':
				values = append(values, rest[1:])
			case !strings.HasPrefix(flag, "--"):
				values = append(values, rest)
			}
		}
	}
	return values
}

// FlagValue returns the last of [FlagValues], or "" if there is none.
func FlagValue(args []string, flags ...string) string {
	values := FlagValues(args, flags...)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}
