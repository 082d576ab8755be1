// The devices that workers lend to the coordinator.
import { h, updater } from "./dom.js";
import { badge, card, marks, notice, table, tile } from "./parts.js";
import { ask, refused } from "./source.js";
import { count, counted } from "./words.js";

/** @param {Lender[]} workers */
function fleet(workers) {
  if (workers.length === 0) {
    const command = `WARPTUNE_TOKEN=... warptune worker --server ${location.origin}`;
    return notice("No workers yet", "Run this on each machine that is to lend its GPUs.", h("pre", {}, command));
  }
  const inState = (/** @type {string[]} */ ...states) => workers.filter((worker) => states.includes(worker.state));
  const present = inState("connecting", "idle", "busy");
  const jobs = present.reduce((sum, worker) => sum + worker.jobs, 0);
  return [
    h(
      "div.tiles",
      {},
      tile("Devices", count(present.length), `on ${counted(new Set(present.map(({ host }) => host)).size, "host")}`),
      tile("Busy", count(inState("busy").length), `with ${counted(jobs, "job")}`),
      tile("Idle", count(inState("idle").length), "ready for work"),
      tile("In trouble", count(inState("set_aside", "lost").length), "set aside or lost"),
    ),
    card(
      null,
      null,
      table(
        [
          {
            title: "Host",
            style: "whole",
            cell: (worker) => [h("span.strong", {}, worker.host), h("span.muted", {}, ` ${worker.label}`)],
          },
          { title: "Device", style: "whole", cell: (worker) => [worker.device, marks(worker)] },
          {
            title: "State",
            cell: (worker) => [badge(worker.state), worker.fault && h("p.muted.small", {}, worker.fault)],
          },
          { title: "Architecture", cell: (worker) => worker.arch },
          { title: "Driver", cell: (worker) => worker.driver },
          { title: "Compiler", cell: (worker) => worker.compiler },
          { title: "Jobs", style: "number", cell: (worker) => worker.jobs },
        ],
        workers,
      ),
    ),
  ];
}

const noCoordinator = () =>
  notice(
    "A local store has no fleet",
    "A fleet has a coordinator, which serves a dashboard of its own.",
    h("pre", {}, "warptune serve"),
  );

/** @returns {View} */
export function fleetView() {
  const body = h("div.stack");
  const update = updater(body);
  return {
    node: h("div.stack", {}, h("h1", {}, "Fleet"), body),
    async refresh() {
      update(
        await ask("workers").then(fleet, (failure) =>
          refused(failure, 404) ? noCoordinator() : Promise.reject(failure),
        ),
      );
    },
  };
}
