import { pause, request } from "./api.js";

const box = document.querySelector("[data-job]");
const status = box.querySelector("[role=status]");
const bar = box.querySelector("progress");

for (;;) {
  try {
    const job = await request(box.dataset.job);
    if (job.is_finished) break;
    const count = job.total ? ` (${job.done.toLocaleString()} of ${job.total.toLocaleString()})` : "";
    status.textContent = (job.message || "Waiting for a worker") + count;
    if (job.total) Object.assign(bar, { max: job.total, value: job.done });
  } catch (error) {
    if (error.status) break;
    status.textContent = "The server does not answer. Still trying.";
  }
  await pause(500);
}
location.reload();
