package generator_test

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/afero"
)

// A powerCutFs simulates a power cut: a file loses its content unless it was flushed before it was closed.
type powerCutFs struct{ afero.Fs }

type unflushedFile struct {
	afero.File
	isFlushed bool
}

func (f powerCutFs) OpenFile(name string, flag int, mode os.FileMode) (afero.File, error) {
	file, err := f.Fs.OpenFile(name, flag, mode)
	if err != nil || flag&os.O_WRONLY == 0 {
		return file, err
	}
	return &unflushedFile{File: file}, nil
}

func (f *unflushedFile) Sync() error {
	f.isFlushed = true
	return nil
}

func (f *unflushedFile) Close() error {
	if !f.isFlushed {
		_ = f.Truncate(0) // truncating a file in memory cannot fail
	}
	return f.File.Close()
}

func TestAFileWithTheUsersTextLastsThroughAPowerCut(t *testing.T) {
	const mine, words = "claude/agents/mine.md", "Words that nothing can make again."
	s := memorySite(t)
	s.run(install)
	s.write(mine, template("mine", words))
	s.write(claudeA, s.read(claudeA)+words)
	s.config = `{"effort": {"default": "low"}}`
	cut := *s
	cut.disk.Fs = powerCutFs{s.disk.Fs}
	cut.run(sync)
	for _, file := range []string{mine, claudeA} {
		if content := s.read(file); !strings.Contains(content, words) || !strings.Contains(content, "effort: low") {
			t.Errorf("%s holds %q", file, content)
		}
	}
}
