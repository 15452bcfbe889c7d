package main

import (
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"gsd-install/generator"
)

// A world is all that the program can see of the outside.
type world struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string
	dir            string
	disk           generator.Disk
}

func (w world) getenv(name string) string {
	for _, pair := range slices.Backward(w.environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
