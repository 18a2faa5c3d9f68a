// Renders the ratios to the peers as an SVG bar chart on a logarithmic scale.

import { peers } from "./goals.mjs";
import { formatCount, formatRatio } from "./tables.mjs";

const PEER_NAMES = {
  flecs: "flecs",
  entt: "EnTT",
  eav: "SQLite, a row per property",
  sqlite: "raw SQLite",
  reldens: "@reldens/modifiers",
  idlekit: "idlekit",
};
const WIDTH = 820;
const PLOT_LEFT = 330;
const PLOT_RIGHT = 760;
const PLOT_TOP = 66;
const LINE_HEIGHT = 18;

const STYLE = `
  text { font: 12px sans-serif; fill: #24292f }
  .title, .peer { font-weight: bold }
  .title { font-size: 15px }
  .end { text-anchor: end }
  .middle { text-anchor: middle }
  .grid { stroke: #d8dee4 }
  .even { stroke: #57606a }
  .goal { stroke: #24292f; stroke-width: 2 }
  .win { fill: #4c9be8 }
  .loss { fill: #e8873a }`;

/**
 * @param {number} x
 * @param {number} y
 * @param {string} content
 */
function renderText(x, y, content, style = "") {
  return `<text x="${x}" y="${y}" class="${style}">${content}</text>`;
}

/**
 * @param {number} x
 * @param {number} top
 * @param {number} bottom
 * @param {string} style
 */
function renderVerticalLine(x, top, bottom, style) {
  return `<path d="M${x} ${top}V${bottom}" class="${style}"/>`;
}

/** @param {import("./measure.mjs").Result[]} results */
export function renderChart(results) {
  const bars = results.flatMap(({ operation, size, comparisons }) =>
    comparisons.flatMap(({ peer, ratio, goal }) =>
      ratio === undefined || !peers.includes(peer) ? [] : { operation, size, peer, ratio, goal },
    ),
  );
  const ratios = bars.flatMap(({ ratio, goal }) => [ratio, goal ?? 1]);
  const minExponent = Math.floor(Math.log10(Math.min(0.1, ...ratios)));
  const maxExponent = Math.ceil(Math.log10(Math.max(10, ...ratios)));
  /** @param {number} ratio */
  const ratioToX = (ratio) =>
    Math.round(
      PLOT_LEFT +
        ((Math.log10(ratio) - minExponent) / (maxExponent - minExponent)) *
          (PLOT_RIGHT - PLOT_LEFT),
    );

  const elements = [];
  let y = PLOT_TOP;
  for (const [peer, name] of Object.entries(PEER_NAMES)) {
    const group = bars.filter((bar) => bar.peer === peer);
    if (group.length === 0) continue;
    y += LINE_HEIGHT + 6;
    elements.push(renderText(16, y, `Against ${name}`, "peer"));
    for (const { operation, size, ratio, goal } of group) {
      y += LINE_HEIGHT;
      const [startX, endX] = [ratioToX(Math.min(1, ratio)), ratioToX(Math.max(1, ratio))];
      elements.push(
        renderText(28, y, operation),
        renderText(PLOT_LEFT - 16, y, formatCount(size), "end"),
        `<rect x="${startX}" y="${y - 10}" width="${endX - startX}" height="12" class="${ratio < 1 ? "loss" : "win"}"/>`,
        renderText(Math.max(endX, ratioToX(goal ?? 1)) + 6, y, formatRatio(ratio)),
      );
      if (goal !== null) elements.push(renderVerticalLine(ratioToX(goal), y - 12, y + 4, "goal"));
    }
  }

  const grid = [];
  for (let exponent = minExponent; exponent <= maxExponent; exponent++) {
    const x = ratioToX(10 ** exponent);
    grid.push(
      renderText(x, PLOT_TOP, formatRatio(10 ** exponent), "middle"),
      renderVerticalLine(x, PLOT_TOP + 6, y + 8, exponent === 0 ? "even" : "grid"),
    );
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 24}" viewBox="0 0 ${WIDTH} ${y + 24}">`,
    `<style>${STYLE}\n</style>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    renderText(16, 24, "The peer's time or memory divided by worldtree's", "title"),
    renderText(16, 42, "Right of 1x worldtree wins. A black mark is the goal."),
    ...grid,
    ...elements,
    "</svg>\n",
  ].join("\n");
}
