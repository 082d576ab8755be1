// Shows the view that the address names, and keeps it up to date.
import { campaignView, TABS } from "./campaign.js";
import { campaignsView } from "./campaigns.js";
import { repaint } from "./chart.js";
import { byId, fill, h } from "./dom.js";
import { fleetView } from "./fleet.js";
import { keep, recall } from "./kept.js";
import { notice } from "./parts.js";
import { link, page, setting } from "./route.js";
import { signInForm } from "./sign-in.js";
import { redeem, refused, report } from "./source.js";
import { moment } from "./words.js";

const POLL_MS = 1500;
/** A slow answer is asked for less often: polling takes at most about this share of the server's time. */
const POLL_SHARE = 0.2;

const main = byId("view");
const trouble = byId("trouble");
/** Counts navigations, so that a view that has been left stops polling. */
let visit = 0;

const allCampaigns = () => h("a", { href: link("campaigns") }, "All campaigns");

/** @returns {View} */
function chosenView() {
  if (report) return campaignView(report.name);
  if (TABS.has(page())) return campaignView(setting("name"));
  if (page() === "fleet") return fleetView();
  if (page() === "campaigns" || page() === "") return campaignsView();
  return {
    node: notice("There is no such page", "The link may have been cut short.", allCampaigns()),
    async refresh() {},
  };
}

function sections() {
  if (report) return `Report of ${moment(report.made)}`;
  const current = page() === "fleet" ? "fleet" : "campaigns";
  return Object.entries({ campaigns: "Campaigns", fleet: "Fleet" }).map(([to, title]) =>
    h("a", { href: link(to), id: `section-${to}`, "aria-current": to === current && "page" }, title),
  );
}

/** Takes a link's ticket out of the address, and returns whether it was refused. */
async function spentTicket() {
  const ticket = /^#ticket=(.*)/.exec(location.hash)?.[1];
  if (ticket === undefined) return false;
  history.replaceState(null, "", link("campaigns"));
  return redeem(ticket).then(
    () => false,
    () => true,
  );
}

async function navigate() {
  const mine = ++visit;
  const spent = await spentTicket();
  document.title = "warptune";
  fill(byId("sections"), sections());
  const view = chosenView();

  do {
    const began = performance.now();
    try {
      if (!document.hidden || !view.node.isConnected) await view.refresh();
      if (mine !== visit) return;
      trouble.hidden = true;
      if (!view.node.isConnected) show(view.node);
    } catch (failure) {
      if (mine !== visit) return;
      if (refused(failure, 401)) {
        trouble.hidden = true;
        show(signInForm(spent, navigate));
        byId("token").focus();
        return;
      }
      complain(failure, view);
    }
    await new Promise((resume) =>
      setTimeout(resume, Math.max(POLL_MS, Math.min(20 * POLL_MS, (performance.now() - began) / POLL_SHARE))),
    );
  } while (!report && mine === visit);
}

/** @param {HTMLElement} node */
function show(node) {
  const navigated = main.contains(document.activeElement);
  fill(main, node);
  if (navigated && document.activeElement === document.body) main.focus();
}

/** @type {(failure: unknown, view: View) => void} */
function complain(failure, view) {
  const message = failure instanceof Error ? failure.message : String(failure);
  if (view.node.isConnected) {
    trouble.textContent = `${message} What is shown may be out of date; trying again.`;
    trouble.hidden = false;
  } else {
    show(notice(refused(failure, 404) ? "Not found" : "This cannot be shown", message, allCampaigns()));
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", repaint);
document.documentElement.dataset.theme = recall("theme");
byId("theme").addEventListener("click", () => {
  // Going back to the system's own choice follows the system again.
  const other = prefersDark.matches ? "light" : "dark";
  keep("theme", recall("theme") === other ? "" : other);
  document.documentElement.dataset.theme = recall("theme");
  repaint();
});

addEventListener("hashchange", navigate);
navigate();
