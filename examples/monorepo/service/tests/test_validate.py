from orders.validate import missing_fields


def test_complete_order():
    assert missing_fields({"id": 1, "status": "new", "cents": 100}) == []


def test_order_without_a_price():
    assert missing_fields({"id": 1, "status": "new"}) == ["cents"]
