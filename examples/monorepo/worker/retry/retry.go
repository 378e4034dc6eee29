// Package retry spaces out attempts.
package retry

import "time"

// Delay doubles with each attempt.
func Delay(attempt int) time.Duration {
	return time.Second << attempt
}
