// Entry point for tools/bench. The first argument is the path of the benchmark executable.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { renderChart } from "./chart.mjs";
import { goals, peers } from "./goals.mjs";
import { listRows, measureRow } from "./measure.mjs";
import {
  buildTables,
  formatCount,
  formatJsonLines,
  formatMarkdown,
  formatText,
} from "./tables.mjs";

const USAGE = `Usage: tools/bench [OPTIONS] [OPERATION...]

Measures the operations, or all of them. A * in a name matches any text.

  --size N       only rows of this size, such as 20k or 1M; may be repeated
  --max-size N   only rows up to this size
  --peer NAME    compare only with this peer; may be repeated; "none" for none
  --passes N     passes over each row (5, or fewer once a row has taken 5 s)
  --json         a line for each operation, size and peer that is installed
  --markdown     the tables as Markdown
  --chart FILE   also write a chart as SVG
  --list         the operations and their sizes

Example: tools/bench 'move_*' --size 20k --peer entt`;

class UsageError extends Error {}

/** @param {string[]} args */
function parseCommandLine(args) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        size: { type: "string", multiple: true },
        "max-size": { type: "string" },
        peer: { type: "string", multiple: true },
        passes: { type: "string" },
        json: { type: "boolean" },
        markdown: { type: "boolean" },
        chart: { type: "string" },
        list: { type: "boolean" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
}

/** @param {string} text */
function parseSize(text) {
  const match = /^(\d+)([km]?)$/.exec(text.toLowerCase().replaceAll(",", ""));
  if (!match) throw new UsageError(`"${text}" is not a size such as 20000, 20k or 1M`);
  return Number(match[1]) * ({ k: 1e3, m: 1e6 }[match[2]] ?? 1);
}

/**
 * @param {import("./measure.mjs").Row[]} rows
 * @param {string[]} names
 */
function filterRowsByName(rows, names) {
  const patterns = names.map((name) => {
    const pattern = new RegExp(`^${name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`);
    if (!rows.some(({ operation }) => pattern.test(operation))) {
      throw new UsageError(`unknown operation "${name}"; --list shows the operations`);
    }
    return pattern;
  });
  return rows.filter(
    (row) => names.length === 0 || patterns.some((regex) => regex.test(row.operation)),
  );
}

/** @param {string[]} names */
function checkPeers(names) {
  const knownNames = new Set([...Object.values(goals).flatMap(Object.keys), "none"]);
  const unknownName = names.find((name) => !knownNames.has(name));
  if (unknownName !== undefined) {
    throw new UsageError(
      `unknown peer "${unknownName}"; expected one of ${[...knownNames].join(", ")}`,
    );
  }
}

/** @param {string[]} argv */
function main([program, ...args]) {
  const { values: options, positionals: names } = parseCommandLine(args);
  if (options.help) return console.log(USAGE);
  checkPeers(options.peer ?? []);

  const sizes = options.size?.map(parseSize);
  const passCount = options.passes ? parseSize(options.passes) : undefined;
  const maxSize = options["max-size"] ? parseSize(options["max-size"]) : Infinity;
  /** @param {string} peer */
  const isSelected = (peer) =>
    (options.peer?.includes(peer) ?? true) && (!options.json || peers.includes(peer));
  const rows = filterRowsByName(listRows(program), names)
    .filter(({ size }) => size <= maxSize && (sizes?.includes(size) ?? true))
    .filter(
      ({ operation }) => !options.json || Object.keys(goals[operation] ?? {}).some(isSelected),
    );
  if (rows.length === 0) throw new UsageError("no row matches; --list shows the sizes");
  if (options.list)
    return console.log(rows.map((row) => `${row.operation} ${row.size}`).join("\n"));

  const results = rows.map((row, index) => {
    if (process.stderr.isTTY) {
      console.error(`[${index + 1}/${rows.length}] ${row.operation} at ${formatCount(row.size)}`);
    }
    const result = measureRow(program, row, isSelected, passCount);
    if (options.json) for (const line of formatJsonLines(result)) console.log(line);
    return result;
  });

  const formatTable = options.markdown ? formatMarkdown : formatText;
  if (!options.json) console.log(buildTables(results).map(formatTable).join("\n\n"));
  const unmeasured = results
    .flatMap((result) => result.comparisons)
    .filter(({ metric }) => !metric);
  for (const peer of new Set(unmeasured.map((comparison) => comparison.peer))) {
    console.error(`${peer}: not measured, as it is not installed (see docs/benchmarks.md)`);
  }
  if (options.chart) writeFileSync(options.chart, renderChart(results));
}

try {
  main(process.argv.slice(2));
} catch (error) {
  console.error(`tools/bench: ${/** @type {Error} */ (error).message}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
