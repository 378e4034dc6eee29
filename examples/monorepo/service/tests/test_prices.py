from orders.prices import shipping, with_tax


def test_free_shipping():
    assert shipping(5000) == 0


def test_tax():
    assert with_tax(100) == 119
