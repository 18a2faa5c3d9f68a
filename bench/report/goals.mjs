/**
 * The peers of each operation, with the target ratio for each (null for no goal).
 * A ratio is the peer's measurement divided by worldtree's. Unlisted operations have no peers.
 * @type {Record<string, Record<string, number | null>>}
 */
export const goals = {
  system_tick_tracked: { flecs: 10, entt: 1.5 },
  system_tick: { flecs: 0.6, entt: 0.8 },
  query_tag: { flecs: null, entt: 1 },
  query_backlinks: { flecs: 0.25 },
  relation_change: { flecs: 5 },
  unobserved_write: { no_listeners: 1 / 1.2 },
  generate: { flecs: 6, entt: 1.8 },
  memory: { flecs: 3, entt: 1.15 },
  find_uuid: { flecs: 3, entt: 1 },
  resolve_address: { flecs: 12, entt: 2 },
  format_address: { flecs: 10, entt: 1.2 },
  iterate_room: { flecs: 4, entt: 1.5, properties: null },
  move_leaf: { flecs: 20, entt: 1 },
  move_subtree: { flecs: 15, entt: null, leaf: 0.95 },
  destroy_subtree: { flecs: 2, entt: 1.5 },
  save: { flecs: 1.5, eav: 10, sqlite: 1 / 1.5 },
  load: { flecs: 7, sqlite: null },
  commit_100: { eav: null, sqlite: 1 / 1.5 },
  effect: { reldens: 10 },
  resolve_modifiers: { idlekit: 20 },
  resolve_modifiers_replacing: { idlekit: 20 },
  restricted_read: { engine: 1 / 3 },
  unguarded_read: { no_guards: 0.95 },
  unguarded_move: { no_guards: 0.95 },
};

/** The external libraries. The other names in `goals` are worldtree baselines. */
export const peers = ["flecs", "entt", "eav", "sqlite", "reldens", "idlekit"];

/**
 * @param {string} operation
 * @param {number} size
 * @param {string} peer
 */
export function getGoal(operation, size, peer) {
  // idlekit's linear scan is fast for ten sources.
  return peer === "idlekit" && size === 10 ? 2 : goals[operation][peer];
}
