// Made by `python -m tests.web.typedefs`. The Python types explain the fields.

import type { Place, Split, World } from "viewer/types.js";

export type EncodedPair = [string, string | null];

export type Step = Array<string | number | null>;

export type Address = Record<string, any>;

export type OverwriteKind = "same game" | "other game" | "unreadable";

export type ExportKind = "report" | "gif" | "scenario" | "converted" | "patch" | "raw-patch";

export interface GameRef {
  file: string;
  base: string;
  steps: Array<Step>;
  saved: Array<Step>;
}

export interface DropRequest {
  op: "drop";
  files: Record<string, string>;
  time?: number;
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
  file: string;
  base: string;
  pair: EncodedPair;
}

export interface EditHistory {
  steps: Array<Step>;
  done: number;
  saved: Array<Step>;
  kept: Array<Step> | null;
}

export interface RestoreRequest {
  op: "restore";
  pair: EncodedPair;
  history: EditHistory;
}

export interface RestoreReply {
  base: string;
  history: EditHistory;
  refused: Array<string>;
}

export interface ViewRequest {
  op: "view";
  panel: Address;
  game?: GameRef | null;
  shown?: string;
  defer_slow_panels?: boolean;
}

export interface PanelView {
  title: string;
  html: string;
  highlighted: Array<Place>;
  layer: string;
  wide: boolean;
  split: Split | null;
  address: Address | null;
  picks: string | null;
  problem: string;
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
  plan: Address;
}

export interface PictureRequest {
  op: "picture";
  size: [number, number];
  points: string;
}

export interface PictureReply {
  plan: Address;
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

export interface Destination {
  slot: number | null;
  replaces: string;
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

export interface Overwrite {
  file: string;
  kind: OverwriteKind;
}

export interface PollReply {
  stamps: Record<string, string>;
  overwrite: Overwrite | null;
}

export interface RebaseRequest {
  op: "rebase";
  game: GameRef;
  file: string;
  base?: string;
}

export interface RebaseReply extends OpenReply {
  steps: Array<Step>;
  skipped: Array<string>;
}

export interface DescribeRequest {
  op: "describe";
  game: GameRef;
}

export interface DescribeReply {
  text: string;
}

export interface PackRequest {
  op: "pack";
  game: GameRef;
}

export interface FileReply {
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

export type Request = DropRequest | SampleRequest | OpenRequest | RestoreRequest | ViewRequest | RiotsRequest | NewGameRequest | PictureRequest | ExportRequest | SaveRequest | PollRequest | RebaseRequest | DescribeRequest | PackRequest;

export interface Replies {
  drop: AddedReply;
  sample: AddedReply;
  open: OpenReply;
  restore: RestoreReply;
  view: ViewReply;
  riots: RiotsReply;
  new: OpenReply;
  picture: PictureReply;
  export: FileReply;
  save: SaveReply;
  poll: PollReply;
  rebase: RebaseReply;
  describe: DescribeReply;
  pack: FileReply;
}
