package tune

import (
	"encoding/json"
	"fmt"
	"strings"

	"gsd-install/internal/text"
)

// ReadRecord parses a --record file, which has one trial on each line. It leaves out invalid trials, so that they are
// tried again, and any line that was cut short when a run was killed.
func ReadRecord(path, content string) (trials []Trial, err error) {
	for i, line := range strings.Split(text.TrimBOM(content), "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		var trial Trial
		isComplete := json.Unmarshal([]byte(line), &trial) == nil
		if line[0] != '{' || (isComplete && trial.Key == "") {
			return nil, fmt.Errorf("%s:%d: is no trial of tune's; give --record a file of its own", path, i+1)
		}
		if isComplete && trial.Invalid == "" {
			trials = append(trials, trial)
		}
	}
	return trials, nil
}
