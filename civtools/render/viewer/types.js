/**
 * The data that `world.py` makes. A thing `opens` if it is the same in the game that the editor has open.
 * @typedef {[x: number, y: number]} Place
 * @typedef {{slot: number, name: string, letter: string, fill: string, ink: string, alive: boolean, opens?: boolean}} Civ
 * @typedef {{slot: number, name: string, x: number, y: number, size: number, owner: number,
 *   capital: boolean, disorder: boolean, fate: string, opens?: boolean, lastOwner?: Civ}} City
 * @typedef {{civ: number, slot: number, name: string, x: number, y: number, changed: boolean, opens: boolean}} Unit
 * @typedef {{terrain: string, continent: string, site_score: string, marks: Record<string, number[]>}} Ground
 * @typedef {{date: string, ground: Ground | null, explored: string, lands: string, human: number,
 *   civs: Civ[], cities: City[], ruins: City[], units: Unit[]}} World
 * @typedef {{capital: Place, rebels: Place[]}} Split
 */
export {};
