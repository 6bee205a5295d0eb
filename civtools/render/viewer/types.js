/** The data that the viewer is sent. `types.py` declares the same, and explains the fields. */

/** @typedef {[x: number, y: number]} Place A tile of the world. */
/** @typedef {[x: number, y: number]} Point A point on the canvas, in an icon, or between tiles. */

/**
 * A civ, with the letter and the colours of its badge.
 * @typedef {object} Civ
 * @property {number} slot
 * @property {string} name
 * @property {string} letter
 * @property {string} fill
 * @property {string} ink
 * @property {boolean} alive
 * @property {boolean} [opens]
 */

/**
 * A city, or the ruin of one.
 * @typedef {object} City
 * @property {number} slot
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {number} size
 * @property {number} owner
 * @property {boolean} capital
 * @property {boolean} disorder
 * @property {string} fate
 * @property {boolean} [opens]
 * @property {Civ | null} [lastOwner]
 */

/**
 * A unit.
 * @typedef {object} Unit
 * @property {number} civ
 * @property {number} slot
 * @property {number} type
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {boolean} changed
 * @property {boolean} opens
 */

/**
 * What the MAP holds.
 * @typedef {object} Ground
 * @property {string} terrain
 * @property {string} continent
 * @property {string} site_score
 * @property {Record<string, number[]>} marks
 */

/**
 * The parts of a world that change as a timeline plays.
 * @typedef {object} Moment
 * @property {string} date
 * @property {string} lands
 * @property {Civ[]} civs
 * @property {City[]} cities
 * @property {Unit[]} units
 */

/**
 * All that the map shows of one save.
 * @typedef {object} World
 * @property {string} date
 * @property {string} lands
 * @property {Civ[]} civs
 * @property {City[]} cities
 * @property {Unit[]} units
 * @property {Ground | null} ground
 * @property {string} explored
 * @property {number} human
 * @property {City[]} ruins
 */

/**
 * A polygon, which is closed, or a line, which is open.
 * @typedef {object} PathShape
 * @property {"polygon" | "line"} kind
 * @property {Point[]} points
 * @property {string | null} fill
 * @property {string | null} stroke
 * @property {number} width
 */

/**
 * An ellipse, with its radii across and down.
 * @typedef {object} EllipseShape
 * @property {"ellipse"} kind
 * @property {Point} center
 * @property {[across: number, down: number]} radii
 * @property {string | null} fill
 * @property {string | null} stroke
 * @property {number} width
 */

/** @typedef {PathShape | EllipseShape} Shape */
/** @typedef {Shape[]} Icon */

/**
 * The look of a river, road or railroad.
 * @typedef {object} Route
 * @property {string} color
 * @property {number} width
 */

/**
 * The map's icons.
 * @typedef {object} Art
 * @property {number} grid
 * @property {Record<number, Icon>} terrain
 * @property {Record<string, Icon>} marks
 * @property {Record<number, Icon>} resources
 * @property {Icon} plainResource
 * @property {Icon} city
 * @property {Icon} capital
 * @property {Record<number, Icon>} units
 * @property {Icon} plainUnit
 * @property {Route} river
 * @property {Route} road
 * @property {Route} railroad
 * @property {number} loneRouteReach
 */

/**
 * The map's colours.
 * @typedef {object} Colors
 * @property {Record<number, string>} terrain
 * @property {string[]} continents
 * @property {string[]} sites
 * @property {string} ink
 * @property {string} shore
 * @property {string} shallows
 * @property {string} unexplored
 * @property {string} unknown
 * @property {string} fadedLand
 * @property {number} tintShare
 */

/**
 * What every world is drawn with.
 * @typedef {object} MapKey
 * @property {number} ocean
 * @property {number} river
 * @property {Record<number, string>} terrainNames
 * @property {Colors} colors
 * @property {Art} art
 */

/**
 * A capital whose fall would split its civ, and the cities that would break away.
 * @typedef {{capital: Place, rebels: Place[]}} Split
 */

export {};
