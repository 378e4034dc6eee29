package retry

import (
	"testing"
	"time"
)

func TestDelayDoubles(t *testing.T) {
	if delay := Delay(3); delay != 8*time.Second {
		t.Fatalf("got %v", delay)
	}
}
