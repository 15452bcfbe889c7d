package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnEditOfTheSameSizeDuringTheRunIsNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte("before"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := OSDisk().Rewrite(path, func(string) (string, error) {
		if err := os.WriteFile(path, []byte("theirs"), 0o644); err != nil {
			return "", err
		}
		return "ours", os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour))
	})
	if content, _ := os.ReadFile(path); err == nil || string(content) != "theirs" {
		t.Errorf("the file holds %q, and the error is %v", content, err)
	}
}
