def shipping(total: int) -> int:
    return 0 if total >= 5000 else 490
