import net from "node:net";

export function listRooms() {
  return new Promise((resolve, reject) => {
    let text = "";
    const socket = net.connect(".run/calendar.sock", () => socket.write("rooms\n"));
    socket.on("data", (chunk) => (text += chunk)).on("error", reject);
    socket.on("end", () => {
      const reply = JSON.parse(text);
      reply.error ? reject(new Error(`calendar: ${reply.error}`)) : resolve(reply.rooms);
    });
  });
}
