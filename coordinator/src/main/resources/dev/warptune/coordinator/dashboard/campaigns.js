// Every campaign, with its progress and its best so far.
import { h, updater } from "./dom.js";
import { badge, card, marks, notice, progress, table } from "./parts.js";
import { link, note, setting } from "./route.js";
import { ask, refused } from "./source.js";
import { count, counted, factor, moment, time, typed } from "./words.js";

const MOST_ROWS = 100;
const MOST_TARGETS = 4;

/** @typedef {{name: string, leading: Run, targets: RunTarget[]}} Line */

/**
 * A line for each name, led by a run that is under way or else by the newest. It has that run's targets and those of
 * imports: an earlier run may be of another source.
 * @param {Run[]} runs the oldest first
 */
function lines(runs) {
  /** @type {Map<string, {leading: Run, targets: Map<string, RunTarget>}>} */
  const byName = new Map();
  const running = (/** @type {Run} */ run) => Number(run.state === "running");
  const ordered = runs.toSorted((a, b) => running(a) - running(b));
  for (const run of ordered) {
    const targets = byName.get(run.name)?.targets ?? new Map();
    if (run.targets.every((target) => target.imported_from == null)) {
      for (const [key, target] of targets) if (target.imported_from == null) targets.delete(key);
    }
    for (const target of run.targets) {
      targets.set(JSON.stringify([target.device, target.size, target.replayed, target.imported_from != null]), target);
    }
    byName.delete(run.name);
    byName.set(run.name, { leading: run, targets });
  }
  return [...byName]
    .reverse()
    .map(([name, { leading, targets }]) => ({ name, leading, targets: [...targets.values()] }));
}

/** @type {(words: (target: RunTarget, line: Line) => Child) => (line: Line) => Child} */
const perTarget = (words) => (line) => [
  line.targets.slice(0, MOST_TARGETS).map((target) => h("p.whole", {}, words(target, line))),
];

/** @type {(target: RunTarget, line: Line) => Child} */
function place(target, line) {
  const telling = Object.entries(target.size).filter(([name, value]) =>
    line.targets.some(({ size }) => size[name] !== value),
  );
  return [target.device, h("span.muted", {}, ` ${typed(Object.fromEntries(telling), " ")}`), marks(target)];
}

/** @param {Line} line */
const devices = (line) => [
  line.targets.slice(0, MOST_TARGETS).map((target) => h("p.whole", {}, place(target, line))),
  line.targets.length > MOST_TARGETS && h("p.muted", {}, `and ${line.targets.length - MOST_TARGETS} more`),
  line.leading.waiting.map((what) => h("p.muted.small", {}, `Waiting for ${what}`)),
];

/** @param {Line[]} shown */
const list = (shown) =>
  table(
    [
      { title: "Campaign", cell: ({ name }) => h("a.strong", { href: link("overview", { name }) }, name) },
      { title: "State", cell: ({ leading }) => badge(leading.waiting.length > 0 ? "waiting" : leading.state) },
      { title: "Devices", cell: devices },
      { title: "Best so far", style: "number", cell: perTarget(({ best_us }) => (best_us ? time(best_us) : "–")) },
      {
        title: "Speed-up",
        style: "number",
        cell: perTarget(({ best_us, baseline_us }) => (best_us && baseline_us ? factor(baseline_us / best_us) : "–")),
      },
      {
        title: "Variants",
        style: "number",
        cell: (line) =>
          line.leading.state === "running"
            ? progress(line.leading.targets)
            : perTarget(({ done }) => count(done))(line),
      },
      { title: "Started", style: "number muted", cell: ({ leading }) => moment(leading.created) },
    ],
    shown,
    "opens lines",
  );

/** @returns {View} */
export function campaignsView() {
  /** @type {Line[]} */
  let all = [];
  const body = h("div");
  const update = updater(body);
  /** @param {{target: HTMLInputElement}} event */
  const input = (event) => {
    note({ filter: event.target.value });
    draw();
  };
  const search = h("input", {
    type: "search",
    placeholder: "Find a campaign",
    "aria-label": "Find a campaign",
    value: setting("filter"),
    input,
  });

  function draw() {
    const found = all.filter(({ name }) => name.toLowerCase().includes(setting("filter").trim().toLowerCase()));
    search.hidden = all.length === 0;
    if (all.length === 0) {
      const commands = "warptune demo\nwarptune tune my-kernel.yaml\nwarptune import results.json";
      update(notice("No campaigns yet", "Run any of these, and it appears here as it goes.", h("pre", {}, commands)));
    } else if (found.length === 0) {
      update(notice("No campaign matches", "Try a shorter part of its name."));
    } else {
      const more =
        found.length > MOST_ROWS &&
        `The newest ${MOST_ROWS} of ${counted(found.length, "campaign")}. Search for the others.`;
      update(card(null, null, list(found.slice(0, MOST_ROWS)), more && h("p.muted.small", {}, more)));
    }
  }

  return {
    node: h("div.stack", {}, h("div.row.apart", {}, h("h1", {}, "Campaigns"), search), body),
    async refresh() {
      all = lines(await ask("campaigns").catch((failure) => (refused(failure, 404) ? [] : Promise.reject(failure))));
      draw();
    },
  };
}
