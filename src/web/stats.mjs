// The character's stats. One that has a maximum is a gauge.

import { createElement, getElement } from "./dom.mjs";

/** @typedef {import("./link.mjs").Vital} Vital */

/** @param {number} value */
function formatNumber(value) {
  return value.toLocaleString(undefined, { maximumFractionDigits: 2 });
}

/** @param {Vital} vital */
function createRow({ name, value, max }) {
  const text =
    max === undefined ? formatNumber(value) : `${formatNumber(value)} / ${formatNumber(max)}`;
  const label = createElement("dt", name.replaceAll("_", " "));
  const row = createElement("div", label, createElement("dd", text));
  if (max) {
    row.className = "gauge";
    row.style.setProperty("--level", `${(100 * value) / max}%`);
  }
  return row;
}

/** @param {Vital[]} vitals */
export function showStats(vitals) {
  getElement("stats").replaceChildren(...vitals.map(createRow));
}
