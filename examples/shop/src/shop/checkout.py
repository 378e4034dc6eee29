from shop.cart import Cart
from shop.shipping import shipping


def amount_due(cart: Cart) -> int:
    return cart.total() + shipping(cart.total())
