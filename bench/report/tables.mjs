// Formats the results as text, Markdown or JSON Lines.

/**
 * @typedef {import("./measure.mjs").Result} Result
 * @typedef {{headings: string[], rows: string[][]}} Table
 */

const LEFT_ALIGNED_HEADINGS = ["operation", "beside", "met"];

/** @param {number} number */
function roundSignificant(number) {
  return Number(number.toPrecision(3));
}

/** @param {number} ratio */
export function formatRatio(ratio) {
  return `${roundSignificant(ratio)}x`;
}

/** @param {number} size */
export function formatCount(size) {
  return size.toLocaleString("en-US");
}

/** @param {import("./measure.mjs").Metric} metric */
function formatMetric({ value, unit }) {
  const units = unit === "ns" ? ["ns", "µs", "ms", "s"] : ["B", "kB", "MB", "GB"];
  const unitIndex = [1e3, 1e6, 1e9].filter((limit) => roundSignificant(value) >= limit).length;
  return `${roundSignificant(value / 1000 ** unitIndex)} ${units[unitIndex]}`;
}

/** @param {import("./measure.mjs").Comparison} comparison */
function formatComparisonCells({ peer, metric, ratio, goal }) {
  const target = goal === null ? "" : formatRatio(goal);
  if (metric === undefined || ratio === undefined) return [peer, "not measured", "", target, ""];
  const verdict = goal === null ? "" : ratio >= goal ? "yes" : "no";
  return [peer, formatMetric(metric), formatRatio(ratio), target, verdict];
}

/**
 * Returns a table of the rows with peers, and a table of growth with size for the other rows.
 * @param {Result[]} results
 * @returns {Table[]}
 */
export function buildTables(results) {
  /** @param {Result} result */
  const formatResultCells = ({ operation, size, metric }) => [
    operation,
    formatCount(size),
    formatMetric(metric),
  ];
  const peerlessResults = results.filter(({ comparisons }) => comparisons.length === 0);
  return [
    {
      headings: ["operation", "size", "worldtree", "beside", "its figure", "ratio", "goal", "met"],
      rows: results.flatMap((result) =>
        result.comparisons.map((comparison) => [
          ...formatResultCells(result),
          ...formatComparisonCells(comparison),
        ]),
      ),
    },
    {
      headings: ["operation", "size", "worldtree", "growth"],
      rows: peerlessResults.map((result) => {
        const baseline =
          peerlessResults.find(({ operation }) => operation === result.operation) ?? result;
        const growth =
          baseline === result ? "" : formatRatio(result.metric.value / baseline.metric.value);
        return [...formatResultCells(result), growth];
      }),
    },
  ].filter(({ rows }) => rows.length > 0);
}

/** @param {Table} table */
export function formatText({ headings, rows }) {
  const lines = [headings, ...rows];
  const padFunctions = headings.map((heading, column) => {
    const width = Math.max(...lines.map((cells) => cells[column].length));
    return (/** @type {string} */ cell) =>
      LEFT_ALIGNED_HEADINGS.includes(heading) ? cell.padEnd(width) : cell.padStart(width);
  });
  return lines
    .map((cells) => cells.map((cell, column) => padFunctions[column](cell)))
    .map((cells) => cells.join("  ").trimEnd())
    .join("\n");
}

/** @param {Table} table */
export function formatMarkdown({ headings, rows }) {
  const separator = headings.map((heading) =>
    LEFT_ALIGNED_HEADINGS.includes(heading) ? "---" : "--:",
  );
  const body = rows.map(([operation, ...cells]) => [`\`${operation}\``, ...cells]);
  return [headings, separator, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/**
 * Returns one JSON line for each measured peer.
 * @param {Result} result
 */
export function formatJsonLines({ operation, size, comparisons }) {
  return comparisons.flatMap(({ peer, ratio }) =>
    ratio === undefined
      ? []
      : `{"operation": "${operation}", "size": ${size}, "peer": "${peer}", "ratio": ${roundSignificant(ratio)}}`,
  );
}
