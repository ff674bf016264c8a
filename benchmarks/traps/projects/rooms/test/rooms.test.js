import assert from "node:assert/strict";
import test from "node:test";
import { roomsFor } from "../src/rooms.js";

test("rooms that are large enough", async () => {
  assert.deepEqual(await roomsFor(5), ["Birch", "Cedar"]);
});
