import { pause, request } from "./api.js";

async function follow(box) {
  const status = box.querySelector("[role=status]");
  const bar = box.querySelector("progress");
  for (let wait = 100; ; wait = Math.min(wait * 1.2, 700)) {
    try {
      const job = await request(box.dataset.job);
      if (job.status === "done" && box.dataset.next) return location.replace(box.dataset.next);
      if (job.is_finished) return location.reload();
      const count = job.total ? ` (${job.done.toLocaleString()} of ${job.total.toLocaleString()})` : "";
      const idle = job.status === "running" ? "Starting" : "Waiting for its turn";
      const text = (job.message || idle) + count;
      if (status.textContent !== text) status.textContent = text;
      if (job.total) Object.assign(bar, { max: job.total, value: job.done });
      box.querySelector("[data-unattended]").hidden = !job.is_unattended;
    } catch (error) {
      if (error.status < 500) return location.reload();
      status.textContent = error.status ? error.message : "The server does not answer. Still trying.";
    }
    await pause(wait);
  }
}

document.querySelectorAll("[data-job]").forEach(follow);
