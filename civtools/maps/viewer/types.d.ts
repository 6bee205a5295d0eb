// Made by `python -m tests.web.typedefs`. The Python types explain the fields.

export type Point = [number, number];

export type Place = [number, number];

export interface Civ {
  slot: number;
  name: string;
  letter: string;
  fill: string;
  ink: string;
  alive: boolean;
  opens?: boolean;
}

export interface City {
  slot: number;
  name: string;
  x: number;
  y: number;
  size: number;
  owner: number;
  capital: boolean;
  badges: Array<string>;
  disorder: boolean;
  fate: string;
  opens?: boolean;
  lastOwner?: Civ | null;
}

export interface Unit {
  civ: number;
  slot: number;
  type: number;
  name: string;
  x: number;
  y: number;
  badges?: Array<string>;
  seen_by: number;
  changed: boolean;
  opens: boolean;
}

export interface Ground {
  terrain: string;
  continent: string;
  site_score: string;
  marks: Record<string, Array<number>>;
  hut_sites: Array<number>;
}

export interface Moment {
  date: string;
  lands: string;
  civs: Array<Civ>;
  cities: Array<City>;
  units: Array<Unit>;
  explored: string;
}

export interface World extends Moment {
  ground: Ground | null;
  human: number;
  unit_types: Array<string>;
  ruins: Array<City>;
}

export interface Split {
  capital: Place;
  rebels: Array<Place>;
}

export interface Style {
  fill: string | null;
  stroke: string | null;
  width: number;
}

export interface PathShape extends Style {
  kind: "polygon" | "line";
  points: Array<Point>;
}

export interface EllipseShape extends Style {
  kind: "ellipse";
  center: Point;
  radii: [number, number];
}

export type Shape = PathShape | EllipseShape;

export type Icon = Array<Shape>;

export interface Route {
  color: string;
  width: number;
}

export interface Art {
  grid: number;
  terrain: Record<number, Icon>;
  marks: Record<string, Icon>;
  resources: Record<number, Icon>;
  city: Icon;
  badges: Record<string, Icon>;
  cityBadges: Array<string>;
  badgesUnder: Array<string>;
  cityScreen: Record<string, Icon>;
  units: Record<number, Icon>;
  plainUnit: Icon;
  river: Route;
  road: Route;
  railroad: Route;
  loneRouteReach: number;
}

export interface Colors {
  terrain: Record<number, string>;
  continents: Array<string>;
  sites: Array<string>;
  civs: Array<string>;
  ink: string;
  shore: string;
  shallows: string;
  unexplored: string;
  unknown: string;
  fadedLand: string;
  tintShare: number;
}

export interface MapKey {
  ocean: number;
  river: number;
  terrainNames: Record<number, string>;
  resourceNames: Record<number, string>;
  lowestSiteScore: number;
  colors: Colors;
  art: Art;
}
