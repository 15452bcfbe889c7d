//go:build linux || (heavy && unix)

package cli

import (
	"fmt"
	"strings"
)

// The tests of faults and of kills share these.

const usersWords = "Words of the user's.\n"

func (s *scratch) writeManyTemplates(count int) {
	prompt := strings.Repeat("A line of the prompt.\n", 200)
	for i := range count {
		s.write(fmt.Sprintf("work/t/a%d.md", i), agentTemplate(fmt.Sprint("a", i), "")+prompt)
	}
}
