package templates

import (
	"errors"
	"fmt"
)

// A Problem is something wrong with, or worth knowing about, one file.
type Problem struct {
	Path    string
	Line    int // 0 when the whole file is meant
	Message string
}

// Error returns "path:line: message", without the parts that are not known.
func (p Problem) Error() string {
	switch {
	case p.Path == "" && p.Line == 0:
		return p.Message
	case p.Path == "":
		return fmt.Sprintf("line %d: %s", p.Line, p.Message)
	case p.Line == 0:
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

func problemAt(line int, format string, args ...any) Problem {
	return Problem{Line: line, Message: fmt.Sprintf(format, args...)}
}

// problemIn returns err, which is a Problem or an I/O error, as a Problem in the file at path.
func problemIn(path string, err error) Problem {
	problem, ok := errors.AsType[Problem](err)
	if !ok {
		problem.Message = "cannot be read: " + rootCause(err).Error()
	}
	problem.Path = path
	return problem
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
