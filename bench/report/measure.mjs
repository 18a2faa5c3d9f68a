// Runs the contestants and checks that their checksums match.

import { execFileSync } from "node:child_process";
import idlekit from "../contestants/idlekit.mjs";
import reldens from "../contestants/reldens.mjs";
import { getGoal, goals } from "./goals.mjs";

/**
 * @typedef {{operation: string, size: number, contestants: string[]}} Row
 * @typedef {{value: number, unit: "ns" | "bytes"}} Metric
 * @typedef {Metric & {iterations: number, checksums: number[]}} Measurement
 * @typedef {{peer: string, goal: number | null, metric?: Metric, ratio?: number}} Comparison
 * @typedef {{operation: string, size: number, metric: Metric, comparisons: Comparison[]}} Result
 */

/** Unless a pass count is given, no further pass over a row starts after this time. */
const ROW_TIME_BUDGET_MS = 5000;
const DEFAULT_PASS_COUNT = 5;

/** @type {Record<string, import("../contestants/node_peer.mjs").Driver>} */
const nodeDrivers = { reldens, idlekit };

/**
 * @param {string} program
 * @param {string[]} options
 */
function runProgram(program, ...options) {
  return execFileSync(program, options, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** @param {(Metric | undefined)[]} metrics */
function findMinMetric(metrics) {
  return [...metrics].sort((a, b) => (a?.value ?? Infinity) - (b?.value ?? Infinity)).at(0);
}

/** @param {number[]} values */
function computeMedian(values) {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * Returns the rows of `program`: first those in `goals`, in that order, then the remainder.
 * @param {string} program
 * @returns {Row[]}
 */
export function listRows(program) {
  /** @type {Map<string, Row[]>} */
  const rowsByOperation = new Map(Object.keys(goals).map((operation) => [operation, []]));
  for (const name of runProgram(program, "--benchmark_list_tests").trim().split("\n")) {
    const [operation, size, contestant] = name.split("/");
    const rows = rowsByOperation.get(operation) ?? [];
    const row = rows.find((other) => other.size === Number(size));
    if (row) row.contestants.push(contestant);
    else rows.push({ operation, size: Number(size), contestants: [contestant] });
    rowsByOperation.set(operation, rows);
  }
  return [...rowsByOperation.values()].flat();
}

/**
 * Each measurement runs in a separate process, so none inherits another's heap.
 * @param {string} program
 * @param {Row} row
 * @param {string} contestant
 * @returns {Measurement}
 */
function measureNative(program, { operation, size }, contestant) {
  const filter = `--benchmark_filter=^${operation}/${size}/${contestant}/`;
  // Google Benchmark writes NaN, which is not JSON, for the variation of a zero checksum.
  const json = runProgram(program, filter, "--benchmark_format=json").replaceAll("NaN", "null");
  /** @type {{run_type: string, iterations: number, real_time: number, checksum: number, bytes?: number}[]} */
  const runs = JSON.parse(json).benchmarks;
  const rounds = runs.filter((round) => round.run_type === "iteration");
  return {
    value: computeMedian(rounds.map((round) => round.bytes ?? round.real_time)),
    unit: rounds[0].bytes === undefined ? "ns" : "bytes",
    iterations: rounds[0].iterations,
    checksums: rounds.map((round) => round.checksum),
  };
}

/**
 * Runs `round` with worldtree's iteration and round counts, after one JIT warm-up round.
 * @param {import("../contestants/node_peer.mjs").Round} round
 * @param {number} size
 * @param {Measurement} reference
 * @returns {Measurement}
 */
function measureNode(round, size, { iterations, checksums }) {
  round(size, iterations)();
  const rounds = checksums.map(() => {
    const timedFunction = round(size, iterations);
    const startTime = process.hrtime.bigint();
    const checksum = timedFunction();
    return { checksum, time: Number(process.hrtime.bigint() - startTime) / iterations };
  });
  return {
    value: computeMedian(rounds.map(({ time }) => time)),
    unit: "ns",
    iterations,
    checksums: rounds.map(({ checksum }) => checksum),
  };
}

/**
 * Integers must be equal. Sums of reals get a tolerance, because rounding depends on order.
 * @param {number} expected
 * @param {number} actual
 */
function areChecksumsEqual(expected, actual) {
  const tolerance = Number.isInteger(expected) && Number.isInteger(actual) ? 0 : 1e-9;
  return Math.abs(expected - actual) <= tolerance * Math.abs(expected);
}

/**
 * Measures worldtree and `peerNames` once on `row`. Uses each peer's fastest variant.
 * @param {string} program
 * @param {Row} row
 * @param {string[]} peerNames
 * @returns {(Metric | undefined)[]} worldtree's metric, followed by each peer's.
 */
function runPass(program, row, peerNames) {
  const { operation, size } = row;
  const reference = measureNative(program, row, "worldtree");

  /** @param {string} peer */
  const measurePeer = (peer) => {
    const round = nodeDrivers[peer]?.[operation];
    const variants = round
      ? [measureNode(round, size, reference)]
      : row.contestants
          .filter((contestant) => contestant.split(":")[0] === peer)
          .map((contestant) => measureNative(program, row, contestant));
    for (const { checksums } of variants) {
      if (
        !checksums.every((checksum, index) =>
          areChecksumsEqual(reference.checksums[index], checksum),
        )
      ) {
        throw new Error(
          `${operation} at ${size}: the checksums of ${peer} are ${checksums}, ` +
            `but worldtree's are ${reference.checksums}`,
        );
      }
    }
    return findMinMetric(variants);
  };
  return [reference, ...peerNames.map(measurePeer)];
}

/**
 * Interleaves the contestants and uses the median pass of each, so that a temporary slowdown of a
 * shared machine does not affect only one of them.
 * @param {string} program
 * @param {Row} row
 * @param {(peer: string) => boolean} isSelected
 * @param {number | undefined} passCount
 * @returns {Result}
 */
export function measureRow(program, row, isSelected, passCount) {
  const { operation, size } = row;
  const peerNames = Object.keys(goals[operation] ?? {}).filter(isSelected);
  const deadline = passCount === undefined ? performance.now() + ROW_TIME_BUDGET_MS : Infinity;
  /** @type {(Metric | undefined)[][]} */
  const passes = [];
  do passes.push(runPass(program, row, peerNames));
  while (passes.length < (passCount ?? DEFAULT_PASS_COUNT) && performance.now() < deadline);

  const [worldtreeMetric, ...peerMetrics] = passes[0].map(
    (firstMetric, index) =>
      firstMetric && {
        unit: firstMetric.unit,
        value: computeMedian(passes.map((metrics) => metrics[index]?.value ?? Number.NaN)),
      },
  );
  const metric = /** @type {Metric} */ (worldtreeMetric);
  const comparisons = peerNames.map((peer, index) => ({
    peer,
    goal: getGoal(operation, size, peer),
    metric: peerMetrics[index],
    ratio: peerMetrics[index] && peerMetrics[index].value / metric.value,
  }));
  return { operation, size, metric, comparisons };
}
