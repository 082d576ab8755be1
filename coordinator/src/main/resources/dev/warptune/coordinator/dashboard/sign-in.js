// What a browser sees that has no token, or a wrong one.
import { h } from "./dom.js";
import { recall } from "./kept.js";
import { notice } from "./parts.js";
import { refused, signIn } from "./source.js";

/**
 * @param {boolean} spent whether a link was followed that no longer works
 * @param {() => void} done
 */
export function signInForm(spent, done) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", {
      id: "token",
      type: "password",
      autocomplete: "off",
      required: true,
      "aria-label": "Token",
      placeholder: "Token",
    })
  );
  const complaint = h("p.banner.bad", { role: "alert", hidden: true });
  /** @param {string} message */
  const complain = (message) => Object.assign(complaint, { hidden: false, textContent: message });
  if (spent) complain("That link has been used already, or has expired.");
  else if (recall("token"))
    complain("The server no longer takes this browser's token: it was restarted, or has a new one.");

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    signIn(input.value.trim()).then(done, (failure) =>
      complain(refused(failure, 401) ? "That is not this server's token." : failure.message),
    );
  }

  return notice(
    "Sign in",
    "Run this, with the same --data or --server, and open the link that it prints.",
    h("pre", {}, "warptune ui"),
    h(
      "p.muted",
      {},
      "For a coordinator, you can also paste the file ",
      h("code", {}, "read-token"),
      " from its data folder.",
    ),
    h("form.row", { submit }, input, h("button.primary", {}, "Sign in")),
    complaint,
  );
}
