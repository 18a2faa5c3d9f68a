// The effect benchmark of features/stats.cpp, implemented with @reldens/modifiers.

import { importOptionalPackage } from "./node_peer.mjs";

const reldens = (await importOptionalPackage("@reldens/modifiers"))?.default;

/** @type {import("./node_peer.mjs").Round} */
function prepareEffectRound(_size, iterationCount) {
  const hero = { stats: { attack: 100 } };
  const modifier = new reldens.Modifier({
    key: "training",
    propertyKey: "stats/attack",
    operation: reldens.ModifierConst.OPS.INC,
    value: 5,
  });
  return () => {
    let sum = 0;
    for (let index = 0; index < iterationCount; index++) {
      modifier.apply(hero);
      sum += hero.stats.attack;
      modifier.revert(hero);
    }
    return sum + hero.stats.attack;
  };
}

/** @type {import("./node_peer.mjs").Driver} */
export default reldens ? { effect: prepareEffectRound } : {};
