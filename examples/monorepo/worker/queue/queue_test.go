package queue

import "testing"

func TestPaidOrdersShip(t *testing.T) {
	if next, err := Next("../../schema/order.json", "paid"); next != "shipped" {
		t.Fatalf("got %q, %v", next, err)
	}
}
