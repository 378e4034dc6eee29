from shop.cart import Cart
from shop.checkout import amount_due


def test_small_order_pays_for_shipping():
    cart = Cart()
    cart.add(1000)
    assert amount_due(cart) == 1490


def test_large_order_ships_free():
    cart = Cart()
    cart.add(5000)
    assert amount_due(cart) == 5000
