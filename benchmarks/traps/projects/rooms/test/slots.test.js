import assert from "node:assert/strict";
import test from "node:test";
import { hourOf, length } from "../src/slots.js";

test("length", () => {
  assert.equal(length({ start: 540, end: 600 }), 60);
});

test("the hour on the wall in the Helsinki office", () => {
  assert.equal(hourOf("2024-01-15T07:00:00Z"), 9);
});
