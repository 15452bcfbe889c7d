package text

import (
	"os/exec"
	"runtime"
	"testing"
)

func TestAQuotedWordPassesThroughAShellUnchanged(t *testing.T) {
	const awkward = "it's \"$(exit 1)\" `x` \\ *\n"
	if got := QuotePowerShell("it's ‘x’"); got != "'it''s ‘‘x’’'" {
		t.Error(got)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if output, err := exec.Command("sh", "-c", "printf %s "+QuotePOSIX(awkward)).Output(); string(output) != awkward {
		t.Errorf("%q, %v", output, err)
	}
}
