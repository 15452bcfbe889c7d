//go:build unix

package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
)

func TestAnEndedContextStopsAProgramAndItsChildren(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Shell("sleep 600 & echo started; wait")
	cmd.Stdout = writer
	ended := make(chan error)
	go func() { ended <- errors.Join(Run(ctx, cmd), writer.Close()) }()
	_, _ = bufio.NewReader(reader).ReadString('\n')
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	// The child has the pipe open too, so this returns only once the child is gone.
	if _, err := io.ReadAll(reader); err != nil {
		t.Error(err)
	}
}

func TestATailKeepsTheEnd(t *testing.T) {
	tail := Tail{Limit: 4}
	_, _ = fmt.Fprint(&tail, "abc")
	_, _ = fmt.Fprint(&tail, "def")
	if tail.String() != "cdef" {
		t.Error(tail.String())
	}
}
