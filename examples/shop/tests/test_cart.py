import pytest

from shop.cart import Cart


def test_starts_empty():
    assert Cart().total() == 0


def test_adds_prices_up():
    cart = Cart()
    cart.add(250)
    cart.add(100)
    assert cart.total() == 350


def test_holds_three_items():
    cart = Cart()
    for _ in range(3):
        cart.add(100)
    with pytest.raises(ValueError, match="full"):
        cart.add(100)
