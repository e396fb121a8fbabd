// Every page works without this. It adds live updates, keys, and a map that can be dragged.
import { makeMapMovable } from "./map.js";

const LIVE_MILLISECONDS = 3000;
const offline = document.getElementById("offline");
// Counts the user's requests, so that an update which one of them overtook is dropped.
let requests = 0;
let isWaiting = false;

async function load(url, options) {
  try {
    const response = await fetch(url, options);
    if (new URL(response.url).pathname === "/sign-in") location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    offline.hidden = true;
    return { response, page };
  } catch {
    offline.hidden = false;
    return {};
  }
}

function complain(page) {
  const fault = document.createElement("p");
  fault.className = "fault";
  fault.textContent = (page.getElementById("fault") ?? page.body).textContent;
  document.getElementById("news").replaceChildren(fault);
}

// Shows another page in place. A refusal leaves this one, and all that was typed in it, as it is.
async function show(url, options) {
  if (isWaiting) return;
  isWaiting = true;
  requests += 1;
  const { response, page } = await load(url, options);
  isWaiting = false;
  if (!response) return;
  if (!response.ok) return complain(page);
  history.replaceState(null, "", response.url);
  document.title = page.title;
  for (const id of ["main", "account"]) document.getElementById(id).replaceWith(page.getElementById(id));
  document.getElementById("news").replaceChildren(...page.getElementById("news").children);
}

async function keepLive() {
  const before = requests;
  if (!document.hidden && !isWaiting && getSelection().isCollapsed) {
    const { response, page } = await load(location.href);
    if (response && !response.ok) complain(page);
    else if (response && before === requests) update(page);
  }
  setTimeout(keepLive, LIVE_MILLISECONDS);
}

function update(page) {
  for (const { id } of document.querySelectorAll("details[open]")) page.getElementById(id)?.setAttribute("open", "");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part)) part.replaceWith(fresh);
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  show(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(link.href);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.key === "Escape") {
    event.target.closest("details")?.removeAttribute("open");
    return event.target.blur();
  }
  if (event.target.matches("input, select")) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  target.click();
  const field = target.closest("label, details")?.querySelector("input:not([type=hidden])");
  field?.focus();
  field?.select();
});

makeMapMovable(show);
if (document.querySelector("[data-live]")) setTimeout(keepLive, LIVE_MILLISECONDS);
