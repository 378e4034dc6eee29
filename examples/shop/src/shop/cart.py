from shop.limits import MAX_ITEMS


class Cart:
    def __init__(self) -> None:
        self.prices: list[int] = []

    def add(self, cents: int) -> None:
        if len(self.prices) >= MAX_ITEMS:
            raise ValueError("the cart is full")
        self.prices.append(cents)

    def total(self) -> int:
        return sum(self.prices)
