// The registry benchmarks of features/stats.cpp, implemented with idlekit.

import { importOptionalPackage } from "./node_peer.mjs";

const idlekit = await importOptionalPackage("@idlekitjs/mechanics/modifiers");

const PRODUCER_COUNT = 16;
const PRODUCER_TAG_COUNT = 4;

const queries = Array.from({ length: PRODUCER_COUNT }, (_, producer) => ({
  stat: "yield",
  id: `producer-${producer}`,
  tags: [`tag-${producer % PRODUCER_TAG_COUNT}`],
}));

/** @param {number} source */
function makeSource(source, version = 0) {
  const targets = [
    { kind: "all" },
    { kind: "id", id: queries[source % PRODUCER_COUNT].id },
    { kind: "tag", tag: queries[source % PRODUCER_TAG_COUNT].tags[0] },
  ];
  const step = 1 + ((source + version) % 7);
  const isMultiplier = source % 5 === 0;
  const modifier = {
    stat: Math.floor(source / 3) % 2 === 0 ? "yield" : "speed",
    op: isMultiplier ? "mult" : "add",
    value: isMultiplier ? 1 + step / 1024 : step / 4,
    target: targets[source % 3],
  };
  return { name: `source-${source}`, modifiers: [modifier] };
}

/**
 * @param {boolean} isReplacing Whether one source is replaced after every 100 reads.
 * @returns {import("./node_peer.mjs").Round}
 */
function makeResolveRound(isReplacing) {
  return (size, iterationCount) => {
    const registry = new idlekit.ModifierRegistry();
    for (let source = 0; source < size; source++) {
      const { name, modifiers } = makeSource(source);
      registry.set(name, modifiers);
    }
    const replacements = Array.from({ length: Math.ceil(iterationCount / 100) }, (_, index) =>
      makeSource(((index + 1) * 7) % size, index + 1),
    );
    const initialSum = queries.reduce((sum, query) => sum + registry.resolve(query), 0);
    return () => {
      let sum = initialSum;
      for (let readCount = 0; readCount < iterationCount; ) {
        sum += registry.resolve(queries[readCount % PRODUCER_COUNT]);
        if (++readCount % 100 === 0 && isReplacing) {
          const { name, modifiers } = replacements[readCount / 100 - 1];
          registry.set(name, modifiers);
        }
      }
      return sum;
    };
  };
}

/** @type {import("./node_peer.mjs").Driver} */
export default idlekit
  ? {
      resolve_modifiers: makeResolveRound(false),
      resolve_modifiers_replacing: makeResolveRound(true),
    }
  : {};
