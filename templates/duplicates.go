package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// pickWinners returns one template for each file name, and adds the others to set.Skipped. If pickWinner finds no clear
// winner and firstWins is false, it returns the others as clashes instead.
func pickWinners[T any](
	set *Set,
	agents []*parsedFile[T],
	firstWins bool,
) (winners []*parsedFile[T], clashes []Problem) {
	slices.SortStableFunc(agents, func(a, b *parsedFile[T]) int {
		return cmp.Or(strings.Compare(a.template.FileName, b.template.FileName), strings.Compare(a.path, b.path))
	})
	for len(agents) > 0 {
		count := 1
		for count < len(agents) && agents[count].template.FileName == agents[0].template.FileName {
			count++
		}
		winner, isUnambiguous := pickWinner(agents[:count])
		winners = append(winners, winner)
		for _, loser := range agents[:count] {
			if loser == winner {
				continue
			}
			clash := fmt.Sprintf("the agent %q would share the file name %q with %q in %s",
				loser.template.Name, loser.template.FileName, winner.template.Name, winner.path)
			switch {
			case !isUnambiguous && !firstWins:
				clashes = append(
					clashes,
					Problem{loser.path, 0, clash + "; rename one, or leave one out with --exclude"},
				)
			case loser.template.Name == winner.template.Name:
				set.Skipped = append(set.Skipped, Problem{loser.path, 0, "another template has the same agent name"})
			default:
				set.Skipped = append(set.Skipped, Problem{loser.path, 0, clash})
			}
		}
		agents = agents[count:]
	}
	return winners, clashes
}

// pickWinner chooses among templates with the same file name. It prefers markdown to TOML, and then the only template
// whose own file is named after the agent. Failing that, it returns the first one and false.
func pickWinner[T any](duplicates []*parsedFile[T]) (winner *parsedFile[T], isUnambiguous bool) {
	if len(duplicates) == 1 {
		return duplicates[0], true
	}
	markdown := slices.DeleteFunc(slices.Clone(duplicates), func(r *parsedFile[T]) bool { return isTOML(r.relative) })
	if len(markdown) > 0 && len(markdown) < len(duplicates) {
		return pickWinner(markdown)
	}
	named := slices.DeleteFunc(slices.Clone(duplicates), func(r *parsedFile[T]) bool {
		return FileName(r.stem()) != r.template.FileName
	})
	if len(named) == 1 {
		return named[0], true
	}
	return duplicates[0], false
}
