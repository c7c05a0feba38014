/** What supplies would come to. Whatever passes a vessel's maximum is wasted. */

/** @param {Pick<Ship, "energy" | "hp" | "maxHp">} ship @param {"energy" | "hull"} kind @param {Wire.Rules} rules */
export function wasteOf({ energy, hp, maxHp }, kind, rules) {
  const excess = kind === "energy" ? energy + rules.supply_energy - rules.max_energy : hp + rules.supply_hull - maxHp;
  return Math.max(0, excess);
}

/** Each supply goes to the vessel that is then the emptiest. @param {Ship[]} ships @param {number} supplies @param {Wire.Rules} rules */
export function spreadEnergy(ships, supplies, rules) {
  const tanks = ships.filter(({ hp }) => hp).map((ship) => ({ ...ship, ship }));
  /** @type {Map<Ship, number>} */
  const shares = new Map();
  let waste = 0;
  for (let left = supplies; left > 0 && tanks.length; left--) {
    const [emptiest] = tanks.sort((a, b) => a.energy - b.energy);
    waste += wasteOf(emptiest, "energy", rules);
    emptiest.energy = Math.min(emptiest.energy + rules.supply_energy, rules.max_energy);
    shares.set(emptiest.ship, (shares.get(emptiest.ship) ?? 0) + 1);
  }
  return { shares, waste };
}
