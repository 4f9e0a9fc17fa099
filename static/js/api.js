export class ApiError extends Error {
  constructor(status, { code, detail }) {
    super(detail);
    Object.assign(this, { status, code });
  }
}

/** Resolves to the answer's JSON. Rejects with an ApiError if the server refused, else with the browser's error. */
export async function request(url, method = "GET", body = undefined) {
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": document.body.dataset.csrf },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
