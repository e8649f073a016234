// Requests to our own server, with the CSRF token and the page's language. Every failure is a Problem.
import { text } from "./texts.js";

const PATIENCE_MS = 20000;

export class Problem extends Error {
  /** A `status` of 0 means that no answer came, so the request may or may not have been carried out. */
  constructor(status, { code = "", detail = text("server-error"), errors = [] } = {}) {
    super(detail);
    Object.assign(this, { status, code, detail, errors });
  }
}

/** Sends JSON, or a file as it is, and resolves to the parsed answer. */
export async function api(method, url, options = {}) {
  const answer = await send(url, { ...options, method });
  try {
    return answer ? JSON.parse(answer) : null;
  } catch {
    // Not our response: a Wi-Fi captive portal, for example.
    throw noAnswer();
  }
}

/** Resolves to an HTML fragment rendered by the server. */
export function fragment(url, options = {}) {
  return send(url, options);
}

/** A value for Idempotency-Key. crypto.randomUUID does not exist over plain HTTP. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function send(url, { method = "GET", body, headers = {} }) {
  const isJson = body !== undefined && !(body instanceof Blob || body instanceof FormData);
  const patience = new AbortController();
  // Uploads have no timeout.
  const timer = body === undefined || isJson ? setTimeout(() => patience.abort(), PATIENCE_MS) : undefined;
  let response, answer;
  try {
    response = await fetch(url, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      cache: "no-store",
      signal: patience.signal,
      headers: {
        "Accept-Language": document.documentElement.lang,
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
        "X-Requested-With": "fetch",
        ...(isJson && { "Content-Type": "application/json" }),
        ...headers,
      },
    });
    answer = await response.text();
  } catch {
    throw noAnswer();
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return answer;
  const described = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  throw new Problem(response.status, described ? JSON.parse(answer) : {});
}

function noAnswer() {
  return new Problem(0, { code: "no_connection", detail: text("no-connection") });
}
