// Where answers come from: the server, or the report that this page is.
import { keep, recall } from "./kept.js";

const PATIENCE_MS = 120_000;

/** @type {{name: string, made: string, answers: Record<string, any>} | null} */
export const report = JSON.parse(document.getElementById("report")?.textContent ?? "null");

export class Refusal extends Error {
  /**
   * @param {number} status of HTTP, or 0 when the server is out of reach
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(failure: unknown, status: number) => boolean} */
export const refused = (failure, status) => failure instanceof Refusal && failure.status === status;

/** @type {(path: string, token: string, body?: object) => Promise<Response>} */
async function call(path, token, body) {
  const response = await fetch(`api/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${encodeURIComponent(token)}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new Refusal(0, "The server does not answer. Is warptune still running there?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Refusal(response.status, refusal.error ?? `The server answered ${response.status}.`);
}

/** @type {<Q extends keyof Answers>(question: Q, name?: string, target?: string) => Promise<Answers[Q]>} */
export async function ask(question, name = "", target = "") {
  if (report) {
    const answer = report.answers[`${question} ${target}`];
    if (answer.error) throw new Refusal(404, answer.error);
    return answer;
  }
  const path = question === "workers" ? question : `dashboard/${question}?${new URLSearchParams({ name, target })}`;
  return (await call(path, recall("token"))).json();
}

/** @type {Map<string, {about: string, answer: any}>} */
const latest = new Map();

/**
 * Keeps the last answer to each question, so that going from tab to tab costs nothing.
 * @type {<Q extends keyof Answers>(question: Q, name: string, target: Target) => Promise<Answers[Q]>}
 */
export async function askAbout(question, name, target) {
  const about = `${name} ${target.key} ${target.revision}`;
  if (latest.get(question)?.about !== about) {
    latest.set(question, { about, answer: await ask(question, name, target.key) });
  }
  return latest.get(question)?.answer;
}

/** @param {string} name */
export const fetchReport = async (name) =>
  (await call(`report?${new URLSearchParams({ name })}`, recall("token"))).blob();

/** @param {string} ticket */
export const redeem = async (ticket) => keep("token", (await (await call("sign-in", "", { ticket })).json()).token);

/**
 * Goes by way of a ticket, so that the browser keeps the read-only token even when it is given the full one.
 * @param {string} token
 */
export const signIn = async (token) => redeem((await (await call("tickets", token, {})).json()).ticket);
