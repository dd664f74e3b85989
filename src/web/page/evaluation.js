// Running an evaluation, and showing its report alone or beside a pinned one.

import { call, wait } from "./api.js";
import { action, button, fill, find, html, part, say } from "./dom.js";

/** @import { Draft, Job } from "./types.js" */

/** @typedef {{id: number, draft: Draft, rules: string}} Result */

const POLL_MILLISECONDS = 150;
const MOST_CHANGES = 6;
const form = find("experiment", HTMLFormElement);

/** @type {Result | null} */
let latest = null;
/** @type {Result | null} */
let pinned = null;
/** @type {number | null} */
let running = null;
/** Stands for the rules in the editor now. */
let rules = "";

/**
 * The settings and lines that one draft has and another lacks.
 * @param {Draft} draft
 * @param {Draft} other
 */
function differences(draft, other) {
  const theirs = new Set(other.text.split("\n"));
  const lines = draft.name === other.name ? draft.text.split("\n").filter((line) => line.trim() && !theirs.has(line)) : [];
  const shown = lines.length > MOST_CHANGES ? [...lines.slice(0, MOST_CHANGES), "…"] : lines;
  return [...Object.entries(draft.set).map(([name, value]) => `--set ${name}=${value}`), ...shown];
}

/** @param {Result | null} result */
function pin(result) {
  [pinned, latest] = [result, latest ?? pinned];
  show();
  part("results").querySelector("button")?.focus();
}

/**
 * @param {Result} result
 * @param {Result} other
 */
function card(result, other) {
  const isPinned = result === pinned;
  const download = (/** @type {string} */ format) =>
    html("a", { class: "button", href: `api/report?id=${result.id}&format=${format}`, download: `report.${format}` }, format.toUpperCase());
  return html(
    "div",
    { class: "card" },
    html("h2", {}, `${isPinned ? "Pinned" : "Latest"}: ${result.draft.name}`),
    html("pre", {}, differences(result.draft, other.draft).join("\n")),
    html(
      "div",
      { class: "row" },
      action(isPinned ? "Unpin" : "Pin", () => pin(isPinned ? null : result)),
      download("html"),
      download("json"),
      !isPinned && html("span", { id: "outdated", class: "quiet", hidden: result.rules === rules }, "The rules have changed since."),
      isPinned && result === other && html("span", { class: "quiet" }, "Change a rule and evaluate again to compare."),
    ),
  );
}

function show() {
  const results = [...new Set([pinned, latest])].filter((result) => result !== null);
  if (!results.length) {
    const words = "Evaluate to learn whether the game is fair, deep and open until the end. Then pin the result, change a rule and compare.";
    return fill(part("results"), [html("p", { class: "empty" }, words)]);
  }
  const [first, last = first] = results;
  const source = `api/report?id=${last.id}&format=html${first === last ? "" : `&beside=${first.id}`}`;
  fill(part("results"), [
    html("div", { class: "cards" }, ...results.map((result) => card(result, result === first ? last : first))),
    html("iframe", { id: "report", title: "Report", sandbox: "allow-scripts allow-downloads", src: source }),
  ]);
}

/** @param {Job} job */
function showProgress({ done, total, stage }) {
  const share = total ? done / total : 0;
  find("progress", HTMLProgressElement).value = share;
  say("percent", `${Math.floor(share * 100)}%${stage && `, ${stage}`}`);
}

/** @param {Draft} draft */
async function evaluate(draft) {
  if (button("evaluate").disabled) return;
  const options = Object.fromEntries([...new FormData(form)].filter(([, value]) => String(value).trim()));
  const measured = rules;
  button("evaluate").disabled = true;
  say("evaluation-message", "");
  try {
    /** @type {Job} */
    let job = await call("evaluate", { draft, ...options });
    running = job.id;
    part("running").hidden = false;
    while (job.state === "running" && running !== null) {
      showProgress(job);
      await wait(POLL_MILLISECONDS);
      job = await call("job", { id: job.id });
    }
    if (job.state === "done") {
      latest = { id: job.id, draft, rules: measured };
      show();
    } else say("evaluation-message", job.message ? new Error(job.message) : "Cancelled.");
  } catch (error) {
    say("evaluation-message", error);
  }
  running = null;
  part("running").hidden = true;
  button("evaluate").disabled = false;
}

/** @param {string} now */
export function rulesChanged(now) {
  rules = now;
  document.getElementById("outdated")?.toggleAttribute("hidden", latest?.rules === rules);
}

/**
 * @param {() => Draft} draft
 * @param {string} seed The one that is used unless another is given.
 */
export function start(draft, seed) {
  form.querySelector("[name=seed]")?.setAttribute("placeholder", seed);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    evaluate(draft());
  });
  button("cancel").addEventListener("click", () => {
    if (running !== null) call("cancel", { id: running }).catch((error) => say("evaluation-message", error));
    running = null;
  });
  show();
}
