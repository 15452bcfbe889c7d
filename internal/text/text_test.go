package text

import "testing"

func TestEveryEncodingWithAByteOrderMarkDecodesAlike(t *testing.T) {
	for _, file := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got, err := AppendDecoded(nil, []byte(file)); string(got) != "é" {
			t.Errorf("%q gives %q, %v", file, got, err)
		}
	}
	if mark, rest := CutBOM("\ufeffa"); mark != "\ufeff" || rest != "a" {
		t.Errorf("%q and %q", mark, rest)
	}
}
