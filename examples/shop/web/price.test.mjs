import assert from "node:assert/strict";
import test from "node:test";

import { formatPrice } from "./price.mjs";

test("shows cents", () => assert.equal(formatPrice(1490), "€14.90"));
