import { expect, test } from "vitest";

import { progress } from "./progress.ts";

test("a paid order is half way", () => {
  expect(progress("paid")).toBe("step 2 of 3");
});
