FREE_SHIPPING_FROM = 5000


def shipping(cents: int) -> int:
    return 0 if cents >= FREE_SHIPPING_FROM else 490


def with_tax(cents: int) -> int:
    return cents * 119 // 100
