// Made by `python -m tests.web.typedefs`. The Python types explain the fields.

import type { Place, Split, World } from "viewer/types.js";

export type EncodedPair = [string, string | null];

export interface PlainAddress {
  name: "catalog" | "overview" | "wonders" | "capitals";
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

export type Address = PlainAddress | CheckAddress | CivAddress | CityAddress | UnitAddress | TileAddress | UnitTypeAddress | DiplomacyAddress | TreeAddress | ReplayAddress | CompareAddress | TimelineAddress | SaveAddress;

export type Parameter = "by" | "flag" | "moment" | "other" | "paths" | "query" | "raw" | "shell" | "slot" | "step";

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

export interface PlotBlock {
  type: "plot";
  text: string;
  note: string;
  tone: string;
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
  tone?: string;
}

export interface ActionBlock {
  type: "action";
  text: string;
  step: Step;
  then: Address | null;
  label?: string;
  tone?: string;
  key?: string;
}

export interface FieldBase {
  type: "field";
  text: string;
  path: string;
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

export interface FileBlock {
  type: "file";
  text: string;
  note: string;
  file: string | null;
}

export interface BrowseBlock {
  type: "browse";
}

export interface WelcomeBlock {
  type: "welcome";
}

export type FieldBlock = FlagField | SelectField | TextField;

export type Block = TextBlock | HeadingBlock | CodeBlock | BadgeBlock | PlotBlock | SpotBlock | RowBlock | FoldBlock | TableBlock | LinkBlock | ActionBlock | FieldBlock | ChoiceBlock | SliderBlock | SaveBlock | DownloadBlock | FileBlock | BrowseBlock | WelcomeBlock;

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
}

export interface PanelView {
  title: string;
  blocks: Array<Block>;
  lit: Array<Place>;
  layer: string;
}

export interface ViewReply {
  panel: PanelView;
  world: World | null;
  shown: string;
  title?: string;
  about?: string;
  remarks?: Array<string>;
  changed?: boolean;
  unit_types?: Array<string>;
}

export interface SplitsRequest {
  op: "splits";
  game: GameRef;
}

export interface CapitalSplit extends Split {
  city: number;
  text: string;
}

export interface SplitsReply {
  splits: Array<CapitalSplit>;
  riots: Array<number>;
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

export type Request = DropRequest | SampleRequest | OpenRequest | RestoreRequest | ViewRequest | SplitsRequest | SaveRequest | PollRequest | CarryRequest | PackRequest;

export type Reply = AddedReply | OpenReply | RestoreReply | ViewReply | SplitsReply | SaveReply | PollReply | CarryReply | PackReply | ErrorReply;

export interface Replies {
  drop: AddedReply;
  sample: AddedReply;
  open: OpenReply;
  restore: RestoreReply;
  view: ViewReply;
  splits: SplitsReply;
  save: SaveReply;
  poll: PollReply;
  carry: CarryReply;
  pack: PackReply;
}
