// Package queue moves orders from one status to the next.
package queue

import (
	"encoding/json"
	"fmt"
	"os"
)

// Next returns the status that follows this one in the schema.
func Next(schemaPath, status string) (string, error) {
	text, err := os.ReadFile(schemaPath)
	if err != nil {
		return "", err
	}
	var schema struct{ Statuses []string }
	if err := json.Unmarshal(text, &schema); err != nil {
		return "", err
	}
	for i := 1; i < len(schema.Statuses); i++ {
		if schema.Statuses[i-1] == status {
			return schema.Statuses[i], nil
		}
	}
	return "", fmt.Errorf("nothing follows %q", status)
}
