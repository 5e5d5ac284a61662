// The user's actions, numbered. Each stays in the outbox until the `apply` callback has taken it.

import { currentPage } from "./address.js";
import { store } from "./dash.js";
import { TAB } from "./server.js";

let entries = [];
let count = 0;

/** Returns the action's number. */
export function send(action) {
  entries = [...entries, { number: ++count, page: currentPage(), action }];
  store("outbox", { tab: TAB, entries });
  return count;
}

export function acknowledge(number) {
  entries = entries.filter((entry) => entry.number > number);
}

export const lastAction = () => count;
export const isEmpty = () => !entries.length;
