import { listRooms } from "./calendar.js";

export async function roomsFor(people) {
  return (await listRooms()).filter((room) => room.seats >= people).map((room) => room.name);
}
