// Made by `python -m tests.web.typedefs`. The Python types explain the fields.

import type { Place, Split, World } from "viewer/types.js";

export type EncodedPair = [string, string | null];

export interface PlainAddress {
  name: "overview" | "game" | "wonders" | "made" | "share";
}

export interface CatalogAddress {
  name: "catalog";
  query?: string;
  page?: number;
}

export type WorldSource = "random" | "sea" | "picture" | "save";

export interface NewGameAddress {
  name: "new";
  source?: WorldSource;
  seed?: number | string;
  land?: number;
  temperature?: number;
  climate?: number;
  age?: number;
  file?: string;
  terrain?: string;
  by_hand?: boolean;
  human?: number;
  civs?: number;
  starts?: Array<string>;
  tribe?: number;
  at?: string;
  year?: string;
  difficulty?: number;
}

export type TableKind = "cities" | "units" | "civs" | "unit_types";

export interface TableAddress {
  name: "table";
  kind?: TableKind;
  civ?: number;
  query?: string;
  sort?: string;
  descending?: boolean;
  page?: number;
  chosen?: Array<string>;
}

export interface RegionAddress {
  name: "region";
  first: string;
  last: string;
}

export interface AdvancesAddress {
  name: "advances";
  civ: number;
}

export interface CapitalsAddress {
  name: "capitals";
  city?: number;
}

export interface PastWarAddress {
  name: "past_war";
  war: number;
  step?: number;
}

export interface CheckAddress {
  name: "check";
  other?: string;
}

export interface CivAddress {
  name: "civ";
  slot: number;
}

export interface CityAddress {
  name: "city";
  slot: number;
}

export interface UnitAddress {
  name: "unit";
  civ: number;
  slot: number;
}

export interface TileAddress {
  name: "tile";
  at: string;
}

export interface UnitTypeAddress {
  name: "unit_type";
  slot?: number;
}

export interface DiplomacyAddress {
  name: "diplomacy";
  flag?: string;
}

export interface TreeAddress {
  name: "tree";
  path?: string;
  query?: string;
  raw?: boolean;
  start?: number;
}

export interface ReplayAddress {
  name: "replay";
  city: number;
  by?: number;
  seed?: number;
  step?: number;
}

export interface CompareAddress {
  name: "compare";
  other?: string;
  swapped?: boolean;
  before?: boolean;
}

export interface TimelineAddress {
  name: "timeline";
  moment?: number;
  paths?: string;
}

export interface SaveAddress {
  name: "save";
  slot?: number;
  shell?: "powershell" | "cmd" | "bash";
}

export type Address = PlainAddress | CatalogAddress | NewGameAddress | TableAddress | RegionAddress | AdvancesAddress | CapitalsAddress | PastWarAddress | CheckAddress | CivAddress | CityAddress | UnitAddress | TileAddress | UnitTypeAddress | DiplomacyAddress | TreeAddress | ReplayAddress | CompareAddress | TimelineAddress | SaveAddress;

export type Parameter = "age" | "at" | "by" | "civ" | "civs" | "climate" | "difficulty" | "file" | "flag" | "human" | "land" | "moment" | "other" | "paths" | "query" | "raw" | "seed" | "shell" | "slot" | "step" | "temperature" | "terrain" | "tribe" | "year";

export type ParameterValue = string | number | boolean;

export type Step = Array<string | number | null>;

export interface TextBlock {
  type: "text";
  text: string;
  tone: string;
}

export interface HeadingBlock {
  type: "heading";
  text: string;
}

export interface CodeBlock {
  type: "code";
  text: string;
}

export interface BadgeBlock {
  type: "badge";
  badge: number;
}

export interface CopyBlock {
  type: "copy";
  text: string;
  content: string;
}

export interface Plot {
  offset: [number, number];
  food: number;
  shields: number;
  trade: number;
  text: string;
  tone: string;
  step: Step | null;
}

export interface LandBlock {
  type: "land";
  at: Place;
  plots: Array<Plot>;
}

export interface Citizen {
  icon: string;
  text: string;
  step: Step | null;
}

export interface CitizensBlock {
  type: "citizens";
  people: Array<Citizen>;
}

export interface AdvanceNode {
  text: string;
  label: string;
  tone: "known" | "open" | "closed";
  tier: number;
  across: number;
  needs: Array<number>;
  step: Step;
}

export interface AdvancesBlock {
  type: "advances";
  nodes: Array<AdvanceNode>;
}

export interface Curve {
  text: string;
  color: string;
  points: string;
  dashes: string;
}

export interface ChartBlock {
  type: "chart";
  text: string;
  box: [number, number, number, number];
  curves: Array<Curve>;
  dates: Array<string>;
  low: number;
  high: number;
  cursor: number | null;
}

export interface TechnicalBlock {
  type: "technical";
  blocks: Array<Block>;
}

export interface SlowBlock {
  type: "slow";
  key: string;
  blocks: Array<Block> | null;
}

export interface SpotBlock {
  type: "spot";
  text: string;
  tone: string;
  places: Array<Place>;
}

export interface RowBlock {
  type: "row";
  blocks: Array<Block>;
  tone?: string;
}

export interface FoldBlock {
  type: "fold";
  text: string;
  blocks: Array<Block>;
  open: boolean;
  note?: string;
}

export interface TableBlock {
  type: "table";
  head: Array<string>;
  rows: Array<Array<Cell>>;
  style: string;
}

export interface LinkBlock {
  type: "link";
  text: string;
  to: Address;
  badge: number | null;
  unit?: number;
  pressed?: boolean;
  label?: string;
  key?: string;
  tone?: string;
}

export interface ActionBlock {
  type: "action";
  text: string;
  step: Step;
  then: Address | null;
  footprint?: [number, number];
  label?: string;
  tone?: string;
  key?: string;
}

export interface MenuBlock {
  type: "menu";
  text: string;
  options: Array<[string, Step]>;
  chosen: number | null;
}

export interface FieldBase {
  type: "field";
  text: string;
  paths: Array<string>;
  key: string;
  raw?: boolean;
}

export interface FlagField extends FieldBase {
  input: "flag";
  value: boolean;
}

export interface SelectField extends FieldBase {
  input: "select";
  value: string;
  options: Array<[string, string]>;
}

export interface TextField extends FieldBase {
  input: "text";
  value: string;
}

export interface SheetColumn {
  text: string;
  to: Address;
  order: "none" | "ascending" | "descending";
  options: Array<[string, string]>;
}

export interface SheetRow {
  key: string;
  cells: Array<Cell>;
}

export interface SheetBlock {
  type: "sheet";
  columns: Array<SheetColumn>;
  rows: Array<SheetRow>;
  keys: Array<string>;
  chosen: Array<string>;
}

export interface ChoiceBlock {
  type: "choice";
  text: string;
  param: Parameter;
  value: ParameterValue;
  options: Array<[ParameterValue, string]> | null;
}

export interface SliderBlock {
  type: "slider";
  text: string;
  param: Parameter;
  value: number;
  options: Array<string>;
}

export interface Destination {
  slot: number | null;
  replaces: string;
}

export interface SaveBlock {
  type: "save";
  text: string;
  to: Destination;
}

export interface DownloadBlock {
  type: "download";
  text: string;
  name: string;
  data: string;
  parts: number;
  saves?: Destination;
}

export type ExportKind = "view" | "report" | "gif" | "scenario";

export interface ExportBlock {
  type: "export";
  text: string;
  kind: ExportKind;
}

export interface BriefingBlock {
  type: "briefing";
  text: string;
}

export interface StartBlock {
  type: "start";
  text: string;
}

export interface PictureBlock {
  type: "picture";
  size: [number, number];
}

export interface Dot {
  x: number;
  y: number;
  owner: number;
}

export interface SmallMap {
  terrain: string;
  cities: Array<Dot>;
}

export interface FileBlock {
  type: "file";
  text: string;
  note: string;
  file: string | null;
  map: SmallMap | null;
}

export interface BrowseBlock {
  type: "browse";
}

export interface WelcomeBlock {
  type: "welcome";
}

export type FieldBlock = FlagField | SelectField | TextField;

export type Block = TextBlock | HeadingBlock | CodeBlock | BadgeBlock | CopyBlock | LandBlock | CitizensBlock | AdvancesBlock | ChartBlock | TechnicalBlock | SlowBlock | MenuBlock | SheetBlock | ExportBlock | BriefingBlock | StartBlock | PictureBlock | SpotBlock | RowBlock | FoldBlock | TableBlock | LinkBlock | ActionBlock | FieldBlock | ChoiceBlock | SliderBlock | SaveBlock | DownloadBlock | FileBlock | BrowseBlock | WelcomeBlock;

export type Cell = Block | string | number;

export interface GameRef {
  file: string;
  base: string;
  steps: Array<Step>;
  saved: Array<Step>;
}

export interface DropRequest {
  op: "drop";
  files: Record<string, string>;
}

export interface SampleRequest {
  op: "sample";
}

export interface AddedReply {
  files: Array<string>;
}

export interface OpenRequest {
  op: "open";
  file: string;
}

export interface OpenReply {
  base: string;
  pair: EncodedPair;
}

export interface RestoreRequest {
  op: "restore";
  pair: EncodedPair;
}

export interface RestoreReply {
  base: string;
}

export interface ViewRequest {
  op: "view";
  panel: Address;
  game?: GameRef | null;
  shown?: string;
  hurried?: boolean;
}

export interface PanelView {
  title: string;
  blocks: Array<Block>;
  lit: Array<Place>;
  layer: string;
  wide: boolean;
  split: Split | null;
  address: Address | null;
  picks: Parameter | null;
}

export interface ViewReply {
  panel: PanelView;
  world: World | null;
  shown: string;
  title?: string;
  about?: string;
  remarks?: Array<string>;
  changed?: boolean;
}

export interface RiotsRequest {
  op: "riots";
  game: GameRef;
}

export interface RiotsReply {
  riots: Array<number>;
}

export interface NewGameRequest {
  op: "new";
  plan: NewGameAddress;
}

export interface NewGameReply extends OpenReply {
  file: string;
}

export interface PictureRequest {
  op: "picture";
  size: [number, number];
  points: string;
}

export interface PictureReply {
  terrain: string;
  remarks: Array<string>;
}

export interface ExportRequest {
  op: "export";
  kind: ExportKind;
  game: GameRef;
  panel: Address;
  picture: string;
  briefing: string;
}

export interface SaveRequest {
  op: "save";
  game: GameRef;
  to: Destination;
}

export interface SaveReply {
  file: string;
  text: string;
}

export interface PollRequest {
  op: "poll";
  game?: GameRef | null;
}

export interface PollReply {
  stamps: Record<string, string>;
  stale: boolean;
  is_same_game: boolean;
}

export interface CarryRequest {
  op: "carry";
  game: GameRef;
  file: string;
}

export interface CarryReply extends OpenReply {
  steps: Array<Step>;
  left_out: Array<string>;
}

export interface PackRequest {
  op: "pack";
  game: GameRef;
}

export interface PackReply {
  name: string;
  data: string;
}

export interface Failure {
  code: string;
  message: string;
}

export interface ErrorReply {
  error: Failure;
}

export type Request = DropRequest | SampleRequest | OpenRequest | RestoreRequest | ViewRequest | RiotsRequest | NewGameRequest | PictureRequest | ExportRequest | SaveRequest | PollRequest | CarryRequest | PackRequest;

export type Reply = AddedReply | OpenReply | RestoreReply | ViewReply | RiotsReply | NewGameReply | PictureReply | SaveReply | PollReply | CarryReply | PackReply | ErrorReply;

export interface Replies {
  drop: AddedReply;
  sample: AddedReply;
  open: OpenReply;
  restore: RestoreReply;
  view: ViewReply;
  riots: RiotsReply;
  new: NewGameReply;
  picture: PictureReply;
  export: PackReply;
  save: SaveReply;
  poll: PollReply;
  carry: CarryReply;
  pack: PackReply;
}
