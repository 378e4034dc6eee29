export function cartBadge(count) {
  return count > 0 ? `Cart (${count})` : "Cart";
}
