/** Replays of version 1 lack some fields that the page reads. */

/** A function that fills them in, in place, when it is given a replay's notices in order. */
export function upgrader() {
  /** By player: the most hit points that they have had, and the damage that they dealt in earlier rounds.
   * @type {Map<string, {maxHp: number, earlier: number}>} */
  const past = new Map();

  /** @param {Wire.Player} player @param {boolean} roundStarts */
  function complete(player, roundStarts) {
    const { maxHp, earlier } = past.get(player.name) ?? { maxHp: 0, earlier: 0 };
    const known = { maxHp: Math.max(maxHp, player.hp), earlier: roundStarts ? player.stats.damageDealt : earlier };
    past.set(player.name, known);
    player.maxHp ??= known.maxHp;
    player.roundDamage ??= player.stats.damageDealt - known.earlier;
  }

  return (/** @type {Wire.FeedMessage} */ notice) => {
    if (notice.type === "spectate.world") notice.world.beacons ??= [];
    if (notice.type === "match.tally") for (const player of notice.players) complete(player, false);
    if (notice.type !== "spectate.stateChanged") return;
    const { match } = notice;
    match.points ??= {};
    match.targetPoints ??= null;
    for (const player of match.players) complete(player, match.state === "ROUND_STARTING");
  };
}
