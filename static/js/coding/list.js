// Sends what an earlier visit left waiting.
import { SaveQueue } from "./queue.js";
import { SaveStatus } from "./save-status.js";

const queue = new SaveQueue(document.getElementById("save-problems").dataset);
new SaveStatus(queue).label.hidden = queue.entries.length === 0;
queue.addEventListener("saved", () => queue.waiting.length === 0 && location.reload());
queue.start();
