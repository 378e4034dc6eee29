import { expect, test } from "vitest";

import { euros } from "./money.ts";

test("cents become euros", () => {
  expect(euros(1250)).toBe("€12.50");
});
