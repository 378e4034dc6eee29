import assert from "node:assert/strict";
import test from "node:test";

import { cartBadge } from "./badge.mjs";

test("counts items", () => assert.equal(cartBadge(2), "Cart (2)"));
